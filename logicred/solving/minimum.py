"""Minimum reducts: the shortest, or the cheapest under costs."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain

from logicred.discernibility.known import KnownClauses
from logicred.engines import program
from logicred.engines.incumbent import Cost, Incumbent
from logicred.errors import InputError
from logicred.kinds.criterion import HittingSets
from logicred.kinds.kind import Kind
from logicred.runtime import markup
from logicred.runtime.deadline import Deadline, Stop, attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.layout import Part, View
from logicred.runtime.record import Numbering, Record, fields_of, flags_of
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.solving.driver import Driver, all_clauses
from logicred.solving.planning import Question, require_engine
from logicred.solving.results import Filters, Result
from logicred.solving.subject import Preparation, Subject
from logicred.tables.cells import Exact, exact
from logicred.tables.names import Names, positions_of

DEFAULT_SECONDS = 60.0
MINIMUM_COLUMNS = ["size", "cost", "optimal", "lower_bound"]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MinimumReduct(Result):
    """The cheapest reduct found.

    Attributes
    ----------
    attributes : tuple[str, ...] or None
        The reduct. It is None if none was found or, unless the search `stopped`, none exists.
    cost : int or Fraction or None
        Its total cost.
    lower_bound : int or Fraction or None
        No reduct that meets the filters costs less.
    optimal : bool
        Whether it was proved cheapest.
    optima : tuple[tuple[str, ...], ...] or None
        Every cheapest reduct, if that was asked for. It may lack some if the search `stopped`.
    filters : Filters
        Which reducts were considered.
    costs : dict[str, int or Fraction]
        The cost of each attribute that does not cost 1.
    engine : str
        The engine that ran last.
    """

    attributes: tuple[str, ...] | None
    cost: int | Fraction | None
    lower_bound: int | Fraction | None
    optimal: bool
    optima: tuple[tuple[str, ...], ...] | None
    filters: Filters
    costs: dict[str, int | Fraction]
    engine: str = field(compare=False)
    _incumbent: Incumbent = field(compare=False)
    """The search as it ended. A certificate takes its clauses from there."""
    _all_attributes: tuple[str, ...] = field(default=(), compare=False)

    is_one_set = True

    def summary(self) -> str:
        if self.attributes is None:
            if self.stopped:
                return f"No reduct{self.filters} was found{self.caveat}"
            return f"There is no reduct{self.filters}"
        found = f"{markup.braces(self.attributes)}, cost {markup.decimal(self.cost)}"
        if self.optimal:
            return f"Minimum reduct{self.filters}: {found}, proved optimal"
        bound = f"none costs less than {markup.decimal(self.lower_bound)}"
        return f"Best reduct found{self.filters}: {found}, not proved optimal; {bound}{self.caveat}"

    def _layout(self, view: View) -> Iterator[Part]:
        if self.optima:
            yield markup.counted(len(self.optima), "optimum", "optima") + self.caveat
            yield from view.listed(
                self.optima,
                markup.braces,
                ["attributes", "size"],
                lambda one: [markup.braces(one), len(one)],
            )

    def _record(self, numbering: Numbering) -> Record:
        found = self.optima or (() if self.attributes is None else (self.attributes,))
        names, optimal = self._all_attributes, str(self.optimal).lower()
        proof = [markup.decimal(self.cost), optimal, markup.decimal(self.lower_bound)]
        rows = ([len(each), *proof, *flags_of(each, names)] for each in found)
        return Record(
            lambda: fields_of(self),
            chain([[*MINIMUM_COLUMNS, *names]], rows),
            lambda: {
                "attributes": list(map(list, found)),
                "cost": [float(self.cost or 0)] * len(found),
                "optimal": [self.optimal] * len(found),
            },
        )


@with_shared_parameters
def minimum_reduct(
    table: Subject,
    kind: Kind | None = None,
    *,
    costs: Mapping[str, Exact] | None = None,
    include: Names = (),
    exclude: Names = (),
    all_optima: bool = False,
    engine: str = "auto",
    timeout: float | None = DEFAULT_SECONDS,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> MinimumReduct:
    """A shortest reduct or, with costs, a cheapest.

    Parameters
    ----------
    all_optima : bool, default False
        Whether to list every cheapest reduct.
    engine : str, default 'auto'
        "bound" is branch and bound with local search, "ilp" is the binary program, and "auto" lets
        those take turns. An engine of `reducts` lists by growing size.
    timeout : float or None, default 60
        The time limit in seconds, or None for no limit. It covers all preparation.

    Returns
    -------
    MinimumReduct
        The best reduct found, and a proved lower bound. They meet unless time ran out. Of several
        optima it is always the same one, whatever the machine and the `jobs`.

    Examples
    --------
    >>> from logicred import DecisionTable
    >>> table = DecisionTable.from_arrays([[0, 0, 0], [1, 1, 0], [1, 0, 1]], [0, 1, 1])
    >>> minimum_reduct(table).attributes
    ('a1',)
    >>> best = minimum_reduct(table, costs={"a1": 2.5})
    >>> best.attributes, best.cost, best.optimal
    (('a2', 'a3'), 2, True)
    """
    prepared, names = Preparation(table, kind), table.attributes
    filters, prices = Filters.of(names, None, include, exclude), _prices(costs, names)
    require_engine(engine, "minimum")
    problem, driver = filters.problem(names), None
    with attempt(timeout) as ending, Workers(jobs, executor):
        criterion = prepared.criterion
        question = Question(
            "minimum", criterion, problem, engine, costs=prices, all_optima=all_optima
        )
        (driver := Driver(question)).run()
    incumbent = driver.incumbent if driver else Incumbent(prices, problem)
    best = tuple(bitsets.to_names(bitsets.ordered(bitsets.pack(incumbent.best, len(names))), names))
    optima = best if incumbent.is_optimal else ()
    result = MinimumReduct(
        attributes=best[0] if best else None,
        cost=plain(incumbent.cost),
        lower_bound=plain(incumbent.lower_bound),
        optimal=incumbent.is_optimal,
        optima=optima if all_optima else None,
        filters=filters,
        costs={
            name: int(cost) if cost.denominator == 1 else cost
            for name, cost in zip(names, prices, strict=True)
            if cost != 1
        },
        engine=driver.engine if driver else engine,
        _all_attributes=names,
        _incumbent=incumbent,
        stopped=why_unproved(incumbent, ending.stopped),
        **prepared.setting(best[0] if best else ()),
    )
    return ending.deliver(result)


@with_shared_parameters
def minimum_program(
    table: Subject,
    kind: Kind | None = None,
    *,
    costs: Mapping[str, Exact] | None = None,
    include: Names = (),
    exclude: Names = (),
    timeout: float | None = None,
    jobs: int | None = None,
) -> str:
    """The binary program behind `minimum_reduct`, with every clause.

    Returns
    -------
    str
        The text of an LP file, in which xj is the j-th attribute.

    Raises
    ------
    InputError
        If no reduct meets the filters.

    Examples
    --------
    >>> table = lr.DecisionTable.from_arrays([[0, 0], [0, 1], [1, 1]], ["no", "yes", "yes"])
    >>> "x2 >= 1" in minimum_program(table)
    True
    """
    prepared, names = Preparation(table, kind), table.attributes
    filters, prices = Filters.of(names, None, include, exclude), _prices(costs, names)
    with Deadline(timeout), Workers(jobs):
        clauses, problem = all_clauses(KnownClauses(prepared.criterion)), filters.problem(names)
        any_reduct = Question("reducts", HittingSets(len(names), clauses), problem, limit=1)
        if next(Driver(any_reduct).batches(), None) is None:
            raise InputError(f"There is no reduct{filters}, so there is no program to write.")
        text = program.lp_text(replace(problem, clauses=clauses.sets), prices)
    legend = (f"\\ x{at} is {json.dumps(name)}\n" for at, name in enumerate(names, 1))
    return "".join(legend) + text


def why_unproved(incumbent: Incumbent, stopped: Stop | None) -> Stop | None:
    """Why the search for a minimum ended early. If nothing stopped it, it met a limit."""
    return None if incumbent.is_finished else stopped or "limit"


def plain(cost: Cost) -> int | Fraction | None:
    """A cost for a result: an int where it can be, and None where there is no set."""
    if cost == math.inf:
        return None
    return int(cost) if cost == int(cost) else Fraction(cost)


def price(value: object, name: str) -> Fraction:
    cost = exact(value, f"The cost of {name!r}")
    if not 0 <= cost < 10**100:
        raise InputError(f"The cost of {name!r} must be 0 or more, and below 1e100, not {value}.")
    return cost


def _prices(costs: Mapping[str, Exact] | None, names: Sequence[str]) -> list[Fraction]:
    if costs is not None and not hasattr(costs, "items"):
        raise InputError('`costs` must map attribute names to numbers, as in {"legs": 3}.')
    prices = [Fraction(1)] * len(names)
    given = {} if costs is None else dict(costs.items())
    for at, (name, value) in zip(positions_of(given, names), given.items(), strict=True):
        prices[at] = price(value, name)
    return prices
