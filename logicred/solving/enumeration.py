"""One pass over the reducts of a criterion, by the route that the policy picks."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from logicred.discernibility.known import KnownClauses
from logicred.engines import subsets
from logicred.engines.problem import Problem
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.clauses import core_of
from logicred.sets.tally import Tally
from logicred.solving import policy
from logicred.solving.estimation import Forecast
from logicred.solving.learning import complete, learned_sets


class Enumeration:
    """`engine` names the engine at work, and `complete` turns true when nothing is left to find."""

    def __init__(
        self, known: KnownClauses, problem: Problem, engine: str = "auto", limit: int | None = None
    ) -> None:
        self.known, self.problem, self.limit = known, problem, limit
        self.engine, self.complete = engine, False
        self._asked, self._chosen = engine, policy.listing_engine(engine, known.criterion, problem)
        self._narrow = limit is not None or problem.is_narrow
        self.forecast = Forecast(known, problem, limit)

    @property
    def allowance(self) -> float:
        return policy.listing_allowance(self.known, self.problem, self._chosen, narrow=self._narrow)

    @property
    def learns_only_some(self) -> bool:
        """Whether the pass may end without all clauses being known."""
        return self._chosen.takes_clauses and self._narrow and self.allowance > 0

    def batches(self) -> Iterator[Packed]:
        """The reducts, up to the limit. One more is sought, to know whether the list is whole."""
        count, limit = 0, math.inf if self.limit is None else self.limit
        seeks_more = (
            self._chosen is not subsets.ENGINE or self.problem.width <= policy.SMALL_SEARCH_WIDTH
        )
        for batch in self._every_batch():
            if len(wanted := batch[: None if self.limit is None else self.limit - count]):
                yield wanted
            count += len(batch)
            if count > limit or (count == limit and not seeks_more):
                return
            deadline.check(self.forecast.status(count))
        self.complete = True

    def tallies(self) -> Iterator[Tally]:
        """The same reducts, counted, if possible where they are found."""
        if self.limit is not None or self._chosen.tallies is None:
            yield from (Tally.of(batch, self.problem.width) for batch in self.batches())
            return
        if (batches := self._early_route()) is None:
            yield from self._chosen.tallies(self.problem.over(self.known.clauses.sets))
        yield from (Tally.of(batch, self.problem.width) for batch in batches or ())
        self.complete = True

    def _every_batch(self) -> Iterable[Packed]:
        assert self._chosen.sets is not None
        if not self._chosen.takes_clauses:
            self.engine, criterion = self._chosen.name, self.known.criterion
            return self._chosen.sets(
                replace(
                    self.problem,
                    holds=criterion.preserves,
                    thresholds=criterion.thresholds,
                    loss_limit=criterion.loss_limit,
                    few=self.limit is not None,
                )
            )
        batches = self._early_route()
        return (
            self._chosen.sets(self.problem.over(self.known.clauses.sets))
            if batches is None
            else batches
        )

    def _early_route(self) -> Iterable[Packed] | None:
        """The reducts by learning or by a trial, or None once all clauses await the engine."""
        if not self.allowance:
            complete(self.known, if_possible=self._narrow and self._chosen.learns)
        if self.known.whole and (tried := self._by_trial()) is not None:
            return tried
        self.engine = self._chosen.name
        if self.known.whole:
            return None
        return learned_sets(
            self.known, self.problem, self._chosen, self.allowance, few=self.limit is not None
        )

    def _by_trial(self) -> list[Packed] | None:
        """The answer of an engine that starts at once, or None if the job proves large."""
        problem = self.problem.over(self.known.clauses.sets)
        if (trial := policy.trial_engine(self._asked, problem, self.limit)) and trial.sets:
            self.engine, found, count, effort = trial.name, [], 0, 0
            for batch in trial.sets(problem):
                found.append(batch)
                count = count + len(batch)
                effort = effort + (len(batch) or policy.SETS_PER_FRUITLESS_STEP)
                if self.limit is not None and count > self.limit:
                    return found
                if effort > policy.TRIAL_SETS:
                    break
            else:
                return found
        return None


def core_of_criterion(known: KnownClauses) -> int:
    """The attributes that every reduct holds."""
    criterion = known.criterion
    shared = everything = (1 << criterion.width) - 1
    if not criterion.monotone:
        for batch in Enumeration(known, Problem.of(criterion.width)).batches():
            if not (shared := shared & bitsets.unpack(batch)[0]):
                break
        return shared
    if criterion.pairs and not criterion.pairs.by_partitions and not known.overflows:
        complete(known, if_possible=True)  # the scan is compiled, and testing each pair is not
    return (
        core_of(known.clauses.sets) if known.whole else bitsets.set_of(criterion.needed(everything))
    )
