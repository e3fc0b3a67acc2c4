"""The loss of each set of attributes, under a measure of any sort."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations
from numbers import Rational, Real

import numpy as np

from logicred.errors import InputError, OutOfTime
from logicred.runtime import deadline
from logicred.runtime.markup import approximately, braces
from logicred.sets import bitsets
from logicred.sets.bitsets import Floats
from logicred.tables.amounts import Amount, Inexact, Loss, Number

SETS_REMEMBERED = 1 << 12
LARGEST = 1e250
"""The largest finite number that a user's function may return, so that a float holds any sum."""


class SetLosses(ABC):
    """If they are `monotone`, no loss rises as a set grows. Floats within the `tolerance` tie."""

    width: int
    monotone: bool
    tolerance: float = 0

    @abstractmethod
    def of(self, attributes: int) -> Loss: ...

    @cached_property
    def of_all(self) -> Loss:
        return self.of(bitsets.every(self.width))

    @cached_property
    def of_none(self) -> Loss:
        """The loss of no attribute or, if that is infinite, the greatest finite loss of one."""
        if (loss := self.of(0)).value < math.inf:
            return loss
        singles = (self.of(1 << at) for at in range(self.width))
        finite = (each for each in singles if each.value < math.inf)
        return max(finite, key=lambda each: each.value, default=self.of_all)

    @cached_property
    def margin(self) -> float:
        """Floats this close tie however small they are, since a difference may leave 1e-16 for 0.

        The scale counts as 1 at most. Otherwise a steep measure, or a huge stand-in for the loss of
        no attribute, would make losses tie that really differ.
        """
        if not self.tolerance:
            return 0
        scale = max(math.fabs(each.value) for each in (self.of_none, self.of_all))
        return self.tolerance * min(1, scale)

    @property
    def floor(self) -> Loss | None:
        """A loss below which no set lies, if one is known without a search."""
        return self.of_all if self.monotone else None

    def is_least(self, loss: Loss) -> bool:
        """Whether the loss is known to be the least of all without a search."""
        return self.floor is not None and self.compared(loss, self.floor) <= 0

    def compared(self, one: Loss, other: Loss) -> int:
        """-1, 0 or 1, as the first is less than, equal to or more than the other."""
        if isinstance(one, Amount) and isinstance(other, Amount):
            return one.compared(other)
        if math.isclose(one.value, other.value, rel_tol=self.tolerance, abs_tol=self.margin):
            return 0
        return 1 if one.value > other.value else -1

    def with_each(self, attributes: int, most: float = math.inf) -> Floats:
        """The loss with each further attribute, as a guide.

        Members get infinity, and so may a loss that is above the `most` of interest.
        """
        after = np.full(self.width, np.inf)
        for at in bitsets.members(bitsets.every(self.width) & ~attributes):
            deadline.check()
            after[at] = self.of(attributes | 1 << at).value
        return self._rounded(after)

    def _rounded(self, losses: Floats) -> Floats:
        """The losses to about ten digits, and 0 within the margin, so that ties tie."""
        fractions, exponents = np.frexp(np.where(abs(losses) <= self.margin, 0, losses))
        return np.ldexp(np.round(fractions * 2.0**32), exponents - 32)

    def ever_better(self, size: int, loss: Loss) -> Iterator[tuple[int, Loss]]:
        """Sets of this size that each lose less than the last, until none is left that does."""
        for members in combinations(range(self.width), size):
            if self.is_least(loss):
                return
            deadline.check(f"trying sets of {size} attributes")
            chosen = bitsets.set_of(members)
            if self.compared(own := self.of(chosen), loss) < 0:
                yield chosen, (loss := own)


class FunctionLosses(SetLosses):
    """The losses that any function of the attributes' names gives.

    If it fails on the empty set, that set's loss is infinite.
    """

    def __init__(
        self,
        function: Callable[[tuple[str, ...]], object],
        name: str,
        attributes: tuple[str, ...],
        monotone: bool,
        tolerance: float,
    ) -> None:
        self.width, self.monotone, self.tolerance = len(attributes), monotone, tolerance
        self._function, self._name, self._attributes = function, name, attributes
        self._remembered = lru_cache(SETS_REMEMBERED)(self._asked)

    def of(self, attributes: int) -> Loss:
        return self._remembered(attributes)

    def _asked(self, attributes: int) -> Loss:
        names = bitsets.names_of(attributes, self._attributes)
        try:
            with nullcontext() if names else warnings.catch_warnings(action="ignore"):
                number = asked(self._function, (names,), lambda: (self._name, braces(names)))
        except InputError:
            if names:
                raise
            return Inexact(math.inf)
        return Inexact(number) if isinstance(number, float) else Amount.of(number)


def asked(
    function: Callable[..., object],
    arguments: tuple[object, ...],
    words: Callable[[], tuple[str, str]],
    least: float = -math.inf,
) -> Number:
    """The number that a user's function returns. `words` has its name and input, for an error."""
    try:
        answer = function(*arguments)
    except OutOfTime:
        raise
    except Exception as error:  # a user's function may raise anything
        name, given = words()
        raise InputError(
            f"The measure {name} raised {error!r} on {given}. Make it return a number there."
        ) from error
    number = answer if type(answer) in (int, float, Fraction) else _plain(answer)
    if not (isinstance(number, int | float | Fraction) and number >= least and number != -math.inf):
        name, given = words()
        wanted = "a number, 0 or more" if least == 0 else "a number"
        raise InputError(
            f"The measure {name} returned {answer!r} on {given}. Make it return {wanted}."
        )
    if number != math.inf and not -LARGEST <= number <= LARGEST:
        name, given = words()
        raise InputError(
            f"The measure {name} returned {approximately(number)} on {given}. Scale it to stay "
            f"within {LARGEST:g}, or return math.inf for a loss that never passes."
        )
    return number


def _plain(answer: object) -> Number | None:
    if isinstance(answer, np.generic | np.ndarray) and answer.ndim == 0:
        answer = answer.item()
    if isinstance(answer, Rational):
        return Fraction(int(answer.numerator), int(answer.denominator))
    return float(answer) if isinstance(answer, Real | Decimal) else None
