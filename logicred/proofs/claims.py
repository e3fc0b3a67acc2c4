"""What a result asserts, as claims for the checker. Each is confirmed before it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from logicred.engines.problem import Problem
from logicred.errors import InputError
from logicred.kinds.criterion import Criterion, HittingSets
from logicred.proofs import effort, pools, trees
from logicred.proofs.effort import Effort
from logicred.referee.verdict import Verification
from logicred.sets import bitsets
from logicred.sets.clauses import Clauses, core_of
from logicred.sets.tally import Tally
from logicred.solving.driver import Driver
from logicred.solving.listing import ReductFamily, Reducts
from logicred.solving.minimum import MinimumReduct
from logicred.solving.planning import Question
from logicred.tables.names import Names, attribute_set

_SECONDS_WORTH_A_TREE = 0.5
_GAIN_WORTH_A_SPLIT = 1.2
_SPARSE_SHARE = 0.1


@dataclass(frozen=True)
class Claim:
    """One claim: its `members` in the certificate, what it is `about`, and the work to check it."""

    members: dict[str, Any]
    about: str
    effort: Effort


@dataclass(frozen=True)
class Prover:
    """Makes the claims about one criterion, over attributes of these `names`."""

    criterion: Criterion
    names: Sequence[str]

    def of_verdict(self, judged: Verification) -> list[Claim]:
        return [_verdict(self.criterion, self._set(judged.attributes), judged.verdict)]

    def of_core(self, core: Names) -> list[Claim]:
        found = Driver(Question.of("core", self.criterion)).run().core
        _require(found == self._set(core), "core")
        return [self._core(core)]

    def of_listing(self, result: ReductFamily) -> list[Claim]:
        if not result.complete:
            raise InputError(
                f"The list{result.caveat} has no certificate, which would have to show that no "
                "reduct is missing. List them all, or all up to a `max_size`."
            )
        _require(result.attributes == tuple(self.names), "list of attributes")
        problem = result.filters.problem(self.names)
        driver = pools.listing_driver(self.criterion, problem)
        members: dict[str, Any]
        if isinstance(result, Reducts):
            found = np.concatenate([result.packed[:0], *driver.batches()])
            _require(np.array_equal(bitsets.ordered(found), result.packed), "list")
            members, about = {"claim": "list", "reducts": result.packed}, "the complete list"
        else:
            counts = _counts(sum(driver.tallies(), Tally.none(problem.width)))
            _require(counts == _counts(result.tally), "count")
            members, about = {"claim": "count"} | counts, "the count"
        most = result.filters.max_size
        members["max_size"] = None if most is None else int(most)
        claims = [self._listed(members, about, problem, driver.known.absorb(), result.total)]
        if result.core is not None and driver.known.is_complete:
            _require(self._set(result.core) == core_of(driver.known.clauses.sets), "core")
            claims.append(self._core(result.core))
        elif result.core is not None:
            claims += self.of_core(result.core)
        return claims

    def of_minimum(self, result: MinimumReduct) -> list[Claim]:
        problem = result.filters.problem(self.names)
        if result.lower_bound is None:
            driver = pools.listing_driver(self.criterion, problem)
            _require(not any(map(len, driver.batches())), "lack of reducts")
            members: dict[str, Any] = {"claim": "list", "reducts": [], "max_size": None}
            about = "the lack of such a reduct"
            return [self._listed(members, about, problem, driver.known.absorb(), 0)]
        self._set(list(result.costs))
        costs = [Fraction(result.costs.get(name, 1)) for name in self.names]
        bound, claims = Fraction(result.lower_bound), []
        best = None if result.attributes is None else self._set(result.attributes)
        if best is not None:
            _require(sum(costs[at] for at in bitsets.members(best)) == result.cost, "cost")
            _require(not (problem.include & ~best or problem.exclude & best), "choice of filters")
            _require(not result.optimal or result.cost == bound, "cost")
        has_all = result.optimal and result.optima is not None and not result.stopped
        incumbent, judge = result._incumbent, self.criterion
        if has_all or not pools.already_prove(incumbent, bound, judge, problem, costs):
            driver = pools.proved_up_to(bound, judge, problem, costs, best, all_optima=has_all)
            incumbent = driver.incumbent
            if driver.known.is_complete:  # a test on all clauses spares comparing all pairs again
                judge = HittingSets(problem.width, driver.known.clauses)
        if best is not None:
            claims.append(_verdict(judge, best, "reduct"))
        _require(incumbent.lower_bound >= bound, "lower bound")
        search, work = self._search(
            incumbent.grounds, problem, costs, bound, strictly=not has_all, may_weigh=True
        )
        stated: dict[str, Any] = {
            "cost": str(bound),
            "search": {"costs": list(map(str, costs))} | search,
        }
        if has_all:
            optima = list(map(self._set, result.optima or ()))
            _require(sorted(optima) == sorted(incumbent.best), "list of optima")
            stated = {"claim": "optima", "reducts": list(map(_indices, optima))} | stated
            return [Claim(stated, "all optima", work + Effort(passes=len(optima)))]
        if result.optimal and best is not None:
            stated = {"claim": "minimum", "attributes": _indices(best)} | stated
            return [Claim(stated, "the minimum", work + claims[0].effort)]
        return [*claims, Claim({"claim": "bound"} | stated, "the lower bound", work)]

    def _set(self, names: Names) -> int:
        return attribute_set(names, self.names)

    def _core(self, core: Names) -> Claim:
        members = {"claim": "core", "attributes": _indices(self._set(core))}
        width, size = len(self.names), self._set(core).bit_count()
        halvings = 1 + size * max(1, width // max(1, size)).bit_length()
        passes, failures = min(width - size, halvings), min(width + size, halvings + size)
        return Claim(members, "the core", Effort(passes + failures, 0, passes, failures))

    def _listed(
        self, members: dict[str, Any], about: str, problem: Problem, pool: Clauses, total: int
    ) -> Claim:
        costs, most = [Fraction(1)] * problem.width, Fraction(problem.max_size)
        search, work = self._search(pool, problem, costs, most, strictly=False, may_weigh=not total)
        work += Effort(passes=max(0, total - work.passes))
        return Claim(members | {"search": search}, about, work)

    def _search(
        self,
        pool: Clauses,
        problem: Problem,
        costs: list[Fraction],
        budget: Fraction,
        *,
        strictly: bool,
        may_weigh: bool,
    ) -> tuple[dict[str, Any], Effort]:
        """The filters, the pool and the tree, with the work of going through them."""
        is_tried = self.criterion.form == "loss"
        pool = Clauses.none(problem.width) if is_tried else pool
        search = trees.QuickSearch(bitsets.unpack(pool.sets), costs)
        spent = sum(costs[at] for at in bitsets.members(problem.include))
        chosen, free = problem.include, problem.candidates
        left = search.in_units(budget - spent, strictly)
        cheap = trees.very_cheap(search, free)
        tree: list[Any]
        if is_tried:  # the strongest attributes go first, so that the later ones soon fall short
            gains = self.criterion.gains(chosen)
            order = sorted(bitsets.members(free), key=lambda at: (at not in cheap, -gains[at]))
            tree, work = [order], effort.of_trying(search, self.criterion, chosen, order, left)
        else:
            tree = [trees.SEARCH]
            work = effort.of_search(search, tree, chosen, free, left)
            if cheap and work.seconds > _SECONDS_WORTH_A_TREE:
                split = trees.split_on(cheap)
                split_work = effort.of_search(search, split, chosen, free, left)
                if _GAIN_WORTH_A_SPLIT * split_work.seconds < work.seconds:
                    tree, work = split, split_work
        is_sparse = bitsets.sizes(pool.sets).sum() < _SPARSE_SHARE * problem.width * len(pool)
        if may_weigh and is_sparse and work.seconds > _SECONDS_WORTH_A_TREE:
            wider = pools.with_short_clauses(self.criterion, pool)
            search = trees.QuickSearch(bitsets.unpack(wider.sets), costs)
            if weighted := trees.weighted_tree(search, chosen, free, left):
                tree, used = trees.renumbered(weighted)
                pool, work = wider.take(used), Effort(seconds=len(tree) * len(used) * 2e-6)
        members = {
            "include": _indices(problem.include),
            "exclude": _indices(problem.exclude),
            "pool": pools.entries(self.criterion, pool),
            "tree": tree,
        }
        return members, work + Effort(seconds=len(pool) * problem.width * 1e-7)


def _verdict(criterion: Criterion, chosen: int, verdict: str) -> Claim:
    found = "insufficient"
    if criterion.preserves(chosen):
        is_minimal = len(criterion.needed(chosen)) == chosen.bit_count()
        found = "reduct" if is_minimal else "superreduct"
    _require(found == verdict, "reduct" if verdict == "reduct" else "verdict")
    members = {"claim": "verdict", "attributes": _indices(chosen), "verdict": verdict}
    tests = 2 * chosen.bit_count()
    return Claim(members, "the verdict", Effort(tests, passes=1, failures=tests, tested=chosen))


def _indices(attributes: int) -> list[int]:
    return list(bitsets.members(attributes))


def _counts(tally: Tally) -> dict[str, Any]:
    return {"by_size": tally.by_size.tolist(), "by_attribute": tally.by_attribute.tolist()}


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise InputError(
            f"The result's {what} does not hold for this table, so it has no certificate. Give "
            "the table that the result came from, read in the same way."
        )
