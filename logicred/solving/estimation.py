"""How many reducts there are, roughly: for a user who asks, and for a job that proves long."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, Decimal
from time import monotonic

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.engines import search
from logicred.engines.problem import Problem
from logicred.errors import OutOfTime, advising, require_count
from logicred.kinds.kind import Kind
from logicred.runtime import deadline, markup, progress
from logicred.runtime.deadline import Deadline, attempt
from logicred.runtime.workers import Workers
from logicred.solving.learning import complete
from logicred.solving.results import Filters, Result
from logicred.solving.subject import Subject, criterion_of, kind_of, setting_of
from logicred.tables.names import Names

DEFAULT_SECONDS = 2.0
_MOST_COUNTABLE = 10**11  # about an hour's work


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReductEstimate(Result):
    """An estimate of the number of reducts. It is never exact, and must not be cited as a count.

    Attributes
    ----------
    total : int or None
        The mean of the samples, rounded, or None if time ran out before the first.
    standard_error : int or None
        That of the mean, or None with fewer than two samples. Samples have a heavy tail, so after
        few of them both figures tend to be too low.
    samples : int
        The number of random paths. With the `seed`, it gives this result again.
    seed : int
        The seed of the random numbers.
    filters : Filters
        Which reducts were asked for.
    """

    total: int | None
    standard_error: int | None
    samples: int
    seed: int
    filters: Filters

    def summary(self) -> str:
        if self.total is None:
            return f"No estimate{self.caveat}"
        error = "not known" if self.standard_error is None else _rough(self.standard_error)
        return (
            f"Estimate: about {_rough(self.total)} reducts{self.filters}, standard error {error}, "
            f"from {markup.counted(self.samples, 'sample')} with seed {self.seed}{self.caveat}"
        )

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        if self.total is not None and 10 * (self.standard_error or 0) > self.total:
            return ["A few samples dominate, so both figures may be far too low. Take more."]
        return ["No sample met a reduct, but there may be some."] * (self.total == 0)


def estimate_reducts(
    table: Subject,
    kind: Kind | None = None,
    *,
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    samples: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> ReductEstimate:
    """Estimate what `count_reducts` would give, from random paths down its search tree.

    This is Knuth's estimator, which is unbiased. It needs all the clauses.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    max_size : int, optional
        Only reducts of at most so many attributes.
    include : str, int or iterable of them, optional
        Only reducts that hold all these attributes.
    exclude : str, int or iterable of them, optional
        Only reducts that hold none of these attributes.
    samples : int, optional
        Stop after so many paths. With the same `seed` that gives the same result, whatever the
        `jobs`.
    seed : int, default 0
        The seed of the random numbers.
    timeout : float, optional
        Sample until so many seconds are over. With neither this nor `samples`, it samples for two
        seconds from the first path on.
    jobs : int, optional
        How many threads to use. By default every core.
    executor : Executor, optional
        Runs the pieces of the work, as a Dask client's ``get_executor()`` does.

    Returns
    -------
    ReductEstimate
        The estimate, with its standard error.

    Raises
    ------
    LimitError
        Past 250,000 clauses.

    Examples
    --------
    >>> pairs = lr.DiscernibilityFunction.from_clauses([[f"a{i}", f"b{i}"] for i in range(20)])
    >>> print(estimate_reducts(pairs, samples=100))
    Estimate: about 1,050,000 reducts, standard error 0, from 100 samples with seed 0
    """
    kind, names = kind_of(table, kind), table.attributes
    filters, mean = Filters.of(names, max_size, include, exclude), _Mean()
    require_count("samples", samples, least=1)
    require_count("seed", seed)
    advice = (
        "An estimate needs them all. Ask for some reducts with `limit`, or for a minimum reduct."
    )
    with Workers(jobs, executor), attempt(timeout) as ending, advising(advice):
        known = KnownClauses(criterion_of(table, kind))
        problem = filters.problem(names).over(complete(known).sets)
        mean.sample(problem, seed, samples, DEFAULT_SECONDS if timeout is samples is None else None)
    if ending.stopped == "timeout" and mean.count and samples is None:
        ending.stopped = None  # that is how it was meant to end
    result = ReductEstimate(
        total=mean.value, standard_error=mean.standard_error, samples=mean.count, seed=seed,
        filters=filters, stopped=ending.stopped, **setting_of(table, kind),
    )  # fmt: skip
    return ending.deliver(result)


class Forecast:
    """The likely end of a listing or a count. It only informs, and takes little of the time."""

    def __init__(self, known: KnownClauses, problem: Problem, limit: int | None) -> None:
        self._known, self._problem, self._limit, self._mean = known, problem, limit, _Mean()
        self._began, self._next = monotonic(), monotonic() + 2

    def status(self, found: int) -> str:
        spent = monotonic() - self._began
        if self._known.whole and monotonic() > self._next and progress.is_watched():
            self._sample(min(spent / 40, 1))
            self._next = monotonic() + spent
        total = min(self._mean.value or 0, self._limit or math.inf)
        if not 0 < found < total:
            return f"{found:,} found"
        left = _duration(Decimal(spent) * (Decimal(total) / found - 1))
        return (
            f"{found:,} found, of an estimated {_rough(int(total))} ({found / total:.0%}); about "
            f"{left} left"
        )

    def advice(self, found: int) -> tuple[str, str]:
        """The likely length of a list that stopped after so many, and what can finish."""
        if self._known.whole:
            self._sample(1)
        some = "sk for some with `limit`, or for a minimum reduct."
        if not self._mean.value:
            return "", f"A{some}"
        total = max(found, self._mean.value)
        estimate = f" By an estimate there are about {_rough(total)}."
        if total < _MOST_COUNTABLE:
            return estimate, f"Count them with `count` (in Python, count_reducts), a{some}"
        return estimate, f"That is too many to count one by one. A{some}"

    def _sample(self, seconds: float) -> None:
        with suppress(OutOfTime):
            self._mean.sample(
                self._problem.over(self._known.clauses.sets), self._mean.count, None, seconds
            )


class _Mean:
    """The mean of samples that come as logarithms, since they can pass the range of a float."""

    def __init__(self) -> None:
        self.count, self._sums = 0, np.full(2, -np.inf)  # of the samples, and of their squares

    def sample(self, problem: Problem, seed: int, most: int | None, seconds: float | None) -> None:
        """The time counts from the first batch, which may have to wait for the compiler."""
        end = None
        for logarithms in search.probes(problem, seed, most or 1 << 62):
            more = [np.logaddexp.reduce(power * logarithms) for power in (1, 2)]
            self.count, self._sums = self.count + len(logarithms), np.logaddexp(self._sums, more)
            end = end or Deadline(seconds)
            if not end.seconds_left:
                return
            deadline.check(f"{self.count:,} samples")

    @property
    def value(self) -> int | None:
        return _whole(self._sums[0] - math.log(self.count)) if self.count else None

    @property
    def standard_error(self) -> int | None:
        if self.count < 2 or self._sums[0] == -np.inf:
            return None if self.count < 2 else 0
        spread = self.count * math.exp(self._sums[1] - 2 * self._sums[0]) - 1
        if spread < 1e-9:
            return 0
        return _whole(
            self._sums[0] - math.log(self.count) + math.log(spread / (self.count - 1)) / 2
        )


def _whole(logarithm: float) -> int:
    return round(Context(prec=9).exp(Decimal(logarithm)))


def _rough(number: int) -> str:
    """Three digits of a number.

    >>> _rough(115_556), _rough(2 * 10**21)
    ('116,000', '2.00e+21')
    """
    rounded = Context(prec=3).create_decimal(number)
    return f"{int(rounded):,}" if rounded < 10**9 else f"{rounded:.2e}"


def _duration(seconds: Decimal) -> str:
    units = (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("minutes", 60))
    name, length = next((each for each in units if seconds > 2 * each[1]), ("seconds", 1))
    return f"{_rough(round(seconds / length))} {name}"
