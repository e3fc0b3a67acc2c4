"""The parts of a layout, each of which can be set as text, HTML or LaTeX.

Whatever is put into them is users' text, and is escaped here.
"""

import html
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal, TypeAlias

from logicred.runtime import markup
from logicred.runtime.record import Numbering

Form: TypeAlias = Literal["text", "html", "latex"]

COLUMNS: dict[Form, int] = {"text": 160, "html": 120, "latex": 78}
"""How many characters wide a grid may be, to fit a terminal, a notebook or a page."""

_PROSE = textwrap.TextWrapper(
    100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
)
# The classes keep a notebook's MathJax from reading $ in a name as mathematics.
_OPENING = (
    '<div class="logicred tex2jax_ignore mathjax_ignore" style="overflow-x: auto"><style>'
    ".logicred td, .logicred th {text-align: left !important; white-space: pre-wrap; "
    "padding: 0.2em 0.6em} .logicred table {margin: 0.5em 0 !important} "
    ".logicred p {margin: 0.3em 0 !important} .logicred var {font-family: serif; font-size: 115%}"
    "</style>"
)


@dataclass(frozen=True)
class _Join:
    """A connective and its value on no operands, each as text and as a command of LaTeX."""

    sign: str
    command: str
    if_empty: str
    command_if_empty: str


_AND, _OR = _Join("∧", r"\wedge", "true", r"\top"), _Join("∨", r"\vee", "false", r"\bot")


class Marked(str):
    """A cell that stands out: by a star in text, a highlight in HTML, and a box in LaTeX."""


@dataclass(frozen=True)
class Formula:
    """A CNF or a DNF. A `truncated` one ends in dots. If `bare`, a lone name has no brackets."""

    terms: Sequence[Sequence[str]]
    conjunctive: bool
    truncated: bool = False
    bare: bool = True

    def text(self, space: str = " ") -> str:
        outer, inner = self._joins
        join = f"{space}{inner.sign}{space}"
        terms = self._spelled(markup.printable, join, inner.if_empty)
        return f" {outer.sign} ".join(terms) or outer.if_empty

    def html(self) -> str:
        outer, inner = self._joins
        join = f" {_escaped(inner.sign)} "
        terms = self._spelled(lambda name: f"<var>{_escaped(name)}</var>", join, inner.if_empty)
        spans = (f'<span style="display: inline-block">{each}</span>' for each in terms)
        return f" {_escaped(outer.sign)} ".join(spans) or outer.if_empty

    def math(self) -> str:
        outer, inner = self._joins
        terms = self._spelled(markup.latex, f" {inner.command} ", inner.command_if_empty, r"\dots")
        return f" {outer.command} ".join(terms) or outer.command_if_empty

    @property
    def _joins(self) -> tuple[_Join, _Join]:
        """What stands between the terms, and what inside them."""
        return (_AND, _OR) if self.conjunctive else (_OR, _AND)

    def _spelled(
        self, word: Callable[[str], str], join: str, empty: str, dots: str = "..."
    ) -> Iterator[str]:
        for term in self.terms:
            joined = join.join(map(word, term)) or empty
            yield f"({joined})" if len(term) > 1 or not self.bare else joined
        if self.truncated:
            yield dots


@dataclass(frozen=True)
class Heading:
    words: str

    def text(self) -> Iterator[str]:
        yield from ("", words := markup.printable(self.words), "-" * len(words))

    def html(self) -> Iterator[str]:
        yield f'<p style="padding-top: 0.4em"><strong>{_escaped(self.words)}</strong></p>'

    def latex(self) -> Iterator[str]:
        yield rf"\subsection*{markup.latex_text(self.words)}"


class Paragraph:
    """Words and formulas that run on, and are wrapped in text."""

    def __init__(self, *parts: str | Formula) -> None:
        self._parts = parts

    def text(self) -> Iterator[str]:
        # No printable text holds a NUL, so it can stand for the spaces inside a term.
        parts = (
            markup.printable(each) if isinstance(each, str) else each.text("\0")
            for each in self._parts
        )
        return (line.replace("\0", " ") for line in _PROSE.wrap("".join(parts)))

    def html(self) -> Iterator[str]:
        parts = (_escaped(each) if isinstance(each, str) else each.html() for each in self._parts)
        yield f"<p>{''.join(parts)}</p>"

    def latex(self) -> Iterator[str]:
        parts = (
            markup.latex_text(each) if isinstance(each, str) else f"${each.math()}$"
            for each in self._parts
        )
        yield r"{\raggedright\hangindent=2em " + "".join(parts) + r"\par}"


@dataclass(frozen=True)
class Tabular:
    """Cells under a header. With their `widths` given, the rows are never held all at once.

    A grid that `folds` has its rows' labels first, and is cut into bands that fit the page.
    """

    header: Sequence[object]
    rows: Iterable[Sequence[object]]
    widths: Sequence[int] | None = None
    folds: bool = False
    indent: str = ""

    def text(self) -> Iterator[str]:
        for at, band in enumerate(self._bands(COLUMNS["text"])):
            if at:
                yield ""
            for row in chain([band.header], band.rows):
                cells = map(str.ljust, map(_starred, row), band.widths or ())
                yield self.indent + "  ".join(cells).rstrip()

    def html(self) -> Iterator[str]:
        def line(tag: str, cells: Sequence[object]) -> str:
            inner = (
                f"<mark>{_escaped(each)}</mark>" if type(each) is Marked else _escaped(each)
                for each in cells
            )
            return f"<tr>{''.join(f'<{tag}>{each}</{tag}>' for each in inner)}</tr>"

        yield f"<table><thead>{line('th', self.header)}</thead><tbody>"
        yield from (line("td", row) for row in self.rows)
        yield "</tbody></table>"

    def latex(self) -> Iterator[str]:
        for band in self._bands(COLUMNS["latex"]):
            yield from (r"{\small\[", *band.array(), r"\]}")

    def array(self) -> Iterator[str]:
        """The grid for LaTeX's math mode."""

        def line(cells: Sequence[object]) -> str:
            inner = (
                rf"\boxed{{{markup.latex(each)}}}" if type(each) is Marked else markup.latex(each)
                for each in cells
            )
            return " & ".join(inner) + r" \\"

        yield r"\begin{array}{c|" + r"@{\;\,}c" * (len(self.header) - 1) + "}"
        yield line(self.header) + r" \hline"
        yield from map(line, self.rows)
        yield r"\end{array}"

    def _bands(self, most: int) -> Iterator["Tabular"]:
        if self.widths is not None:
            yield self
            return
        rows = list(self.rows)
        widths, start = widths_of(replace(self, rows=rows)), 1
        for end in range(2, len(widths) if self.folds else 0):
            if sum(width + 2 for width in widths[start : end + 1]) + widths[0] > most:
                yield self._band(rows, widths, start, end)
                start = end
        yield self._band(rows, widths, start, len(widths))

    def _band(
        self, rows: list[Sequence[object]], widths: list[int], start: int, end: int
    ) -> "Tabular":
        def part(row: Sequence[Any]) -> list[Any]:
            return [*row[:1], *row[start:end]]

        kept = [part(row) for row in rows if len(row) > start or start == 1]
        return replace(self, header=part(self.header), rows=kept, widths=part(widths))


Part: TypeAlias = str | Heading | Paragraph | Tabular
"""A string is one line, which is never wrapped."""


@dataclass(frozen=True)
class View:
    """How an answer is shown. Each list shows its first `most` items, or all for None."""

    form: Form = "text"
    most: int | None = markup.SHOWN
    numbering: Numbering = field(default_factory=Numbering)

    def listed(
        self,
        items: Sequence[Any],
        line: Callable[[Any], str],
        header: Sequence[object],
        cells: Callable[[Any], Iterable[object]],
    ) -> Iterator[Part]:
        """A list: in text an indented `line` for each item, and elsewhere a row of its `cells`."""
        shown = items if self.most is None else items[: self.most]
        if self.form == "text":
            yield from (f"  {line(each)}" for each in shown)
        elif shown:
            yield Tabular(["", *header], [[at, *cells(each)] for at, each in enumerate(shown)])
        if len(items) > len(shown):
            yield f"  ... and {len(items) - len(shown):,} more"


def lines_of(parts: Iterable[Part], form: Form) -> Iterator[str]:
    if form == "html":
        yield _OPENING
    for part in parts:
        if not isinstance(part, str):
            yield from getattr(part, form)()
        elif form == "text":
            yield markup.printable(part)
        else:
            yield from getattr(Paragraph(part.lstrip()), form)()
    if form == "html":
        yield "</div>"


def as_html(*parts: Part) -> str:
    return "".join(lines_of(parts, "html"))


def widths_of(grid: Tabular) -> list[int]:
    """The columns of text that each column takes. Rows may be shorter than the header."""
    widths = [len(_starred(cell)) for cell in grid.header]
    for row in grid.rows:
        widths[: len(row)] = map(max, widths, map(len, map(_starred, row)))
    return widths


def _starred(cell: object) -> str:
    text = markup.printable(cell)
    return f"{text}*" if type(cell) is Marked else text


def _escaped(value: object) -> str:
    """ASCII, so that a fragment reads the same whatever encoding its page declares."""
    return html.escape(markup.printable(value)).encode("ascii", "xmlcharrefreplace").decode()
