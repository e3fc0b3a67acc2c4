"""What a column is: numeric, nominal or ordered, and which way it runs."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from logicred.runtime import markup

Orders: TypeAlias = Mapping[str, Iterable[Hashable]]


@dataclass(frozen=True)
class Role:
    """What a column's values mean, beyond which of them are equal.

    Attributes
    ----------
    type : {'numeric', 'nominal', 'ordered'} or None
        "numeric", "nominal" or "ordered". Only a column that declares none has None.
    order : tuple[Hashable, ...]
        The values of an ordered column, from the lowest to the highest.
    direction : {'increasing', 'decreasing'} or None
        Whether the higher values are the better ones, or the lower, or neither.
    """

    type: Literal["numeric", "nominal", "ordered"] | None = None
    order: tuple[Hashable, ...] = ()
    direction: Literal["increasing", "decreasing"] | None = "increasing"

    def __str__(self) -> str:
        order = ": " + " < ".join(map(markup.printable, self.order)) if self.order else ""
        direction = ", decreasing" if self.direction == "decreasing" else ""
        return f"{self.type}{order}{direction}"


UNDECLARED, NUMERIC, NOMINAL = Role(), Role("numeric"), Role("nominal", direction=None)
