"""What is claimed: bare sets of attributes, or everything that a result of ours asserts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeAlias

from logicred.errors import InputError
from logicred.sets import bitsets
from logicred.solving.listing import ReductFamily, Reducts
from logicred.solving.minimum import MinimumReduct
from logicred.solving.results import Filters, Result
from logicred.tables.cells import Exact
from logicred.tables.names import Names, attribute_set


@dataclass(frozen=True)
class ClaimedCounts:
    """The number of reducts in all, by size and by attribute. None is not claimed."""

    total: int | None
    by_size: dict[int, int] | None
    by_attribute: dict[str, int] | None


@dataclass(frozen=True)
class ClaimedMinimum:
    """What a minimum asserts of its `sets`, under `filters` and `costs` (None if not recorded).

    If it is `complete`, the sets are all the cheapest reducts, so no sets mean that none exists.
    A result that has `optima` says so of those alone, without the one that it names first.
    """

    sets: list[list[str]]
    cost: int | Fraction | None
    lower_bound: int | Fraction | None
    optimal: bool
    complete: bool
    filters: Filters | None
    costs: Mapping[str, Exact] | None
    optima: list[list[str]] | None = None


@dataclass(frozen=True)
class Claims:
    """Everything that a file or a result asserts, for `audit` to judge.

    Attributes
    ----------
    reducts : list[list[str]]
        The sets that are said to be reducts.
    core : list[str] or None
        The claimed core, if there is one.
    setting : dict[str, object]
        What our JSON records: the kind, its parameters, the reading of missing cells, the table's
        shape, and any discretization.
    filters : Filters or None
        Which reducts were listed or counted, or None if the file does not record that.
    complete : bool
        Whether the list is said to hold every reduct that meets the filters.
    counts : ClaimedCounts or None
        The stated numbers of reducts, in all, by size and by attribute.
    is_count : bool
        Whether those numbers are of all reducts that meet the filters, which are not listed.
    minima : tuple[ClaimedMinimum, ...]
        For each minimum, its cost, its lower bound, and whether it is said to be optimal.
    columns : tuple[str, ...]
        The attributes that a CSV file has columns or counts for, which must be the table's.
    consistent : bool or None
        Whether the table is said to be consistent, if that is said.
    lacks_setting : bool
        Whether these come from a file that does not record its kind and reading.
    """

    reducts: list[list[str]]
    core: list[str] | None = None
    setting: dict[str, Any] = field(default_factory=dict)
    filters: Filters | None = field(default_factory=Filters)
    complete: bool = False
    counts: ClaimedCounts | None = None
    is_count: bool = False
    minima: tuple[ClaimedMinimum, ...] = ()
    columns: tuple[str, ...] = ()
    consistent: bool | None = None
    lacks_setting: bool = False

    @property
    def is_minimum(self) -> bool:
        """Whether every set is claimed as a cheapest one, not as part of a list."""
        return bool(self.minima) and len(self.reducts) == sum(len(one.sets) for one in self.minima)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to judge, as in a list that timed out before its first set."""
        bounded = any(each.complete or each.lower_bound for each in self.minima)
        return self.core is None and not (self.reducts or self.complete or self.is_count or bounded)


Claimed: TypeAlias = Iterable[Names] | Mapping[str, Names] | Claims | Result


def claims_of(claimed: Claimed, attributes: Sequence[str]) -> Claims:
    """Claims in any form that a caller may give, with each set as names in column order."""

    def in_order(sets: Iterable[Names]) -> list[list[str]]:
        return [list(bitsets.names_of(attribute_set(one, attributes), attributes)) for one in sets]

    if isinstance(claimed, Result):
        claimed = _claims_of_result(claimed)
    if isinstance(claimed, Claims):
        sets: list[Any] = claimed.reducts
    else:
        sets = _members(claimed)
        minima = (_minimum_of(each) for each in sets if isinstance(each, MinimumReduct))
        claimed = Claims([], minima=tuple(minima))
    return replace(
        claimed,
        reducts=in_order(sets),
        core=None if claimed.core is None else in_order([claimed.core])[0],
        minima=tuple(
            replace(each, sets=in_order(each.sets), optima=each.optima and in_order(each.optima))
            for each in claimed.minima
        ),
    )


def claimed_sets(attributes: Sequence[str], claimed: Claimed) -> list[int]:
    claims = claims_of(claimed, attributes)
    if claims.is_count:
        raise InputError("A count lists no sets. Give a list of attributes for each, as `reducts`.")
    return [attribute_set(each, attributes) for each in claims.reducts]


def under(
    claims: Claims,
    attributes: Sequence[str],
    max_size: int | None,
    include: Names | None,
    exclude: Names | None,
    costs: Mapping[str, Exact] | None = None,
) -> Claims:
    """The claims under the filters and costs that a user says they were computed with, if any.

    Once a user says any of that, whatever the claims leave unrecorded is taken to be absent.
    """
    if all(each is None for each in (max_size, include, exclude, costs)):
        return claims

    def overriding(recorded: Filters | None) -> Filters:
        recorded = recorded or Filters()
        return Filters.of(
            attributes,
            recorded.max_size if max_size is None else max_size,
            recorded.include if include is None else include,
            recorded.exclude if exclude is None else exclude,
        )

    if claims.is_minimum:
        if max_size is not None:
            raise InputError("A minimum is found without `max_size`. Leave that out.")
        minima = tuple(
            replace(
                each,
                filters=overriding(each.filters),
                costs=(each.costs or {}) if costs is None else costs,
            )
            for each in claims.minima
        )
        return replace(claims, minima=minima)
    if costs is not None:
        raise InputError("`costs` are for a saved minimum, and these claims are not one.")
    return replace(claims, filters=overriding(claims.filters))


def _members(claimed: object) -> list[Any]:
    members = claimed.values() if isinstance(claimed, Mapping) else claimed
    if isinstance(members, Iterable):
        members = list(members)
        if not any(isinstance(each, str | int) for each in members):
            return members
    raise InputError('Each claim must be a list of attributes, as in [["a", "b"], ["c"]].')


def _claims_of_result(result: Result) -> Claims:
    if isinstance(result, MinimumReduct):
        minimum = _minimum_of(result)
        return Claims(minimum.sets, minima=(minimum,))
    if isinstance(result, ReductFamily):
        core = None if result.core is None else list(result.core)
        counts = ClaimedCounts(result.total, result.by_size, result.by_attribute)
        claims = Claims([], core, filters=result.filters, counts=counts)
        if isinstance(result, Reducts):
            return replace(claims, reducts=list(map(list, result)), complete=result.complete)
        if not result.complete:
            raise InputError("A count that was cut short cannot be judged. Count to the end.")
        return replace(claims, is_count=True)
    if getattr(result, "is_one_set", False):
        return Claims([list(vars(result)["attributes"])])
    advice = "Give a list of attributes for each claim."
    if hasattr(result, "levels"):
        advice = "Judge a combination of levels with multiscale.check_scale."
    raise InputError(f"A {type(result).__name__} claims no reducts. {advice}")


def _minimum_of(result: MinimumReduct) -> ClaimedMinimum:
    first = [] if result.attributes is None else [result.attributes]
    return ClaimedMinimum(
        sets=[list(each) for each in dict.fromkeys([*first, *(result.optima or ())])],
        cost=result.cost,
        lower_bound=result.lower_bound,
        optimal=result.optimal,
        complete=not result.stopped and (result.optima is not None or not first),
        filters=result.filters,
        costs=result.costs,
        optima=None if result.optima is None else list(map(list, result.optima)),
    )
