"""``logicred explain``."""

from collections.abc import Iterator
from typing import Any

from logicred.cli import options
from logicred.cli.heading import Heading
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import DONE
from logicred.cli.output import Output, Report
from logicred.cli.source import Source
from logicred.explanation import telling


@options.command(options.timeout(), formats=("text", "html", "latex"))
def explain(source: Source, output: Output, typed_kind: dict[str, Any]) -> int:
    """Derive the reducts step by step, for up to 30 rows and 10 attributes.

    \b
    Example:
      logicred explain examples/tables/clinic.arff
    """
    table, kind = source.table, chosen_kind(source, **typed_kind)
    with source.deadline:
        found = telling.explain(table, kind, labels=source.rows_of(range(len(table))))

    def text() -> Iterator[str]:
        if output.format == "text":
            yield from output.text_of(found)
        else:
            yield found.to_html() if output.format == "html" else found.to_latex()

    output.emit(Heading(source, found.kind), Report(text(), dict, (), found.notes))
    return DONE
