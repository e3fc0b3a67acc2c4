"""Users' text as text in the terminal, HTML and LaTeX, and the small layouts that results share."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from logicred.errors import InputError, unknown

SHOWN = 20
"""How many items a summary shows."""

_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def printable(value: object) -> str:
    """A value for the terminal, with control characters spelled out and ``?`` for missing."""
    text = "?" if value is None else str(value)
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def latex(value: object) -> str:
    """A value for LaTeX's math mode."""
    return r"\text{" + "".join(_LATEX.get(each, each) for each in printable(value)) + "}"


def braces(names: Iterable[object]) -> str:
    """A set as ``{a, b}``. A name that could be taken for two is quoted."""
    texts = map(printable, names)
    return "{" + ", ".join(f'"{text}"' if "," in text else text for text in texts) + "}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def text_grid(rows: Sequence[Sequence[object]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def html_grid(caption: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    return "".join(html_parts(caption, header, rows))


def html_parts(
    caption: str, header: Sequence[object], rows: Iterable[Sequence[object]]
) -> Iterator[str]:
    def line(tag: str, cells: Sequence[object]) -> str:
        inner = (f"<{tag}>{html.escape(printable(cell))}</{tag}>" for cell in cells)
        return f"<tr>{''.join(inner)}</tr>"

    # The classes keep a notebook's MathJax from reading $ in a name as mathematics.
    yield '<table class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap">'
    yield f"<caption>{html.escape(caption)}</caption><thead>{line('th', header)}</thead><tbody>"
    yield from (line("td", row) for row in rows)
    yield "</tbody></table>"


def data_frame(columns: dict[str, Any], backend: str) -> Any:
    """The columns as a frame of "pandas", "polars" or "pyarrow"."""
    import narwhals

    backends = ("pandas", "polars", "pyarrow")
    if backend not in backends:
        raise unknown("backend", backend, backends)
    try:
        return narwhals.from_dict(columns, backend=backend).to_native()  # type: ignore[arg-type]
    except ImportError:
        raise InputError(f'Install {backend}, or pass `backend="pyarrow"`.') from None


def listing(
    items: Sequence[Any], most: int | None = SHOWN, show: Callable[[Any], str] = str
) -> Iterator[str]:
    """The first items, or all if `most` is None, indented, and how many more there are."""
    yield from (f"  {show(item)}" for item in (items if most is None else items[:most]))
    if most is not None and len(items) > most:
        yield f"  ... and {len(items) - most:,} more"


def decimal(number: int | Fraction | None) -> str:
    """A number in decimals where those are exact, and otherwise as a fraction."""
    if isinstance(number, Fraction) and number.denominator > 1:
        text = repr(float(number))
        return text if Fraction(text) == number else str(number)
    return str(number)
