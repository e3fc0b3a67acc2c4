"""One decision rule."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from logicred.runtime import markup
from logicred.tables.intervals import Interval, condition_text


@dataclass(frozen=True, slots=True)
class Rule:
    """Objects that meet some conditions have a class, with a support and a confidence.

    Attributes
    ----------
    conditions : tuple[tuple[str, Hashable], ...]
        Each attribute of the premise, with its value, an `Interval`, or None for a missing cell.
    decision : Hashable
        The class that it concludes.
    support : int
        How many objects meet the conditions and have the class.
    matches : int
        How many objects meet the conditions.
    """

    conditions: tuple[tuple[str, Hashable], ...]
    decision: Hashable
    support: int
    matches: int

    @property
    def confidence(self) -> Fraction:
        """The share of the matching objects that have the class."""
        return Fraction(self.support, self.matches)

    @property
    def premise(self) -> str:
        """The conditions in words."""
        parts = (_text(markup.printable(name), value) for name, value in self.conditions)
        return " and ".join(parts) or "always"

    def __str__(self) -> str:
        figures = f"support {self.support}, confidence {self.confidence}"
        return f"{self.premise} → {markup.printable(self.decision)} ({figures})"


def _text(name: str, value: Hashable) -> str:
    if isinstance(value, Interval):
        return condition_text(name, value)
    return f"{name} is missing" if value is None else f"{name} = {markup.printable(value)}"


FoundRule: TypeAlias = tuple[list[int], Rule]
"""The positions of a rule's attributes, and the rule."""


def values_by_attribute(rules: Iterable[Rule]) -> dict[str, list[Hashable]]:
    """The values and intervals that the conditions name, each once."""
    found: dict[str, list[Hashable]] = {}
    for name, value in dict.fromkeys(chain.from_iterable(rule.conditions for rule in rules)):
        found.setdefault(name, []).append(value)
    return found
