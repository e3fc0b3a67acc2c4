"""``logicred rules``."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import click

from logicred.cli import options
from logicred.cli.heading import Heading
from logicred.cli.messages import or_partial, status_of
from logicred.cli.output import Output, Report
from logicred.cli.source import Source
from logicred.errors import InputError
from logicred.rules.induction import Rule, Rules, decision_rules, minimal_rules
from logicred.tables.cells import threshold


@options.command(
    options.names("--attributes", "Use only these, such as a reduct."),
    click.option("--minimal", is_flag=True, help="Certain rules without a needless condition."),
    click.option("--theta", metavar="SHARE", default="1", help="The least confidence of a rule."),
    options.names("--classes", "The classes that matter."),
    options.max_size,
    options.limit,
    options.timeout(),
    kinds=False,
)
def rules(
    source: Source, output: Output, attributes: tuple[str, ...], minimal: bool, theta: str,
    classes: tuple[str, ...], max_size: int | None, limit: int | None,
) -> int:  # fmt: skip
    """Print certain rules or, with --theta, possible ones.

    \b
    Example:
      logicred rules examples/tables/dynamic-table-1.csv --theta 0.6 --attributes a1,a2
    """
    if minimal and threshold(theta, "theta") != 1:
        raise InputError("Minimal rules are certain ones, so --minimal takes no `theta` below 1.")
    if not minimal and (max_size, limit) != (None, None):
        raise InputError("`max_size` and `limit` are for --minimal. Give that too.")
    induce: Callable[..., Rules] = partial(decision_rules, theta=theta)
    if minimal:
        induce = partial(minimal_rules, max_size=max_size, limit=limit)
    names, wanted = (
        source.names(attributes) if attributes else None,
        source.classes(classes) or None,
    )
    found = or_partial(
        lambda: induce(source.table, names, classes=wanted, timeout=source.deadline.seconds_left)
    )
    rows = (
        [each.premise, each.decision, each.support, each.matches, float(each.confidence)]
        for each in found
    )
    report = Report(
        text=output.text_of(found),
        json=lambda: {
            "count": len(found),
            "complete": found.complete,
            "theta": found.theta,
            "rules": map(_fields, found),
        },
        csv=chain([["conditions", "decision", "support", "matches", "confidence"]], rows),
        notes=found.notes,
    )
    output.emit(Heading(source, None, found.stopped), report)
    return status_of(found.stopped)


def _fields(rule: Rule) -> dict[str, Any]:
    figures = {"support": rule.support, "matches": rule.matches, "confidence": rule.confidence}
    return {"conditions": dict(rule.conditions), "decision": rule.decision, **figures}
