"""Is this set a reduct? A verdict, with evidence that a person can check in the table.

The verdict comes from the criterion alone. For a table it uses no clause and no engine; only the
minimum size beside it does.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from logicred.errors import InputError
from logicred.kinds.criterion import Pair
from logicred.kinds.kind import Kind
from logicred.referee.assertions import Assertion, judge_minimum, seek_minimum
from logicred.referee.claims import ClaimedMinimum, Claims, claims_of
from logicred.referee.minimality import subset_inside
from logicred.referee.recorded import question_of
from logicred.referee.standing import Standing, pooled, sentences_on, standings
from logicred.runtime import markup
from logicred.runtime.deadline import Deadline, attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.layout import View
from logicred.runtime.record import Numbering, Record, fields_of
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.solving.minimum import MinimumReduct, minimum_reduct
from logicred.solving.results import Filters, Result
from logicred.solving.subject import Preparation, Subject
from logicred.tables.amounts import Number
from logicred.tables.names import Names, attribute_set
from logicred.tables.table import DecisionTable

Verdict: TypeAlias = Literal["insufficient", "superreduct", "reduct"]

Timeout: TypeAlias = float | Literal["auto"] | None

SEARCH_SECONDS = 10.0
"""What each search gets under ``timeout="auto"``, which leaves the verdicts unlimited."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Verification(Result):
    """The verdict on a set of attributes, with its evidence.

    Attributes
    ----------
    attributes : tuple[str, ...]
        The set that was judged, in column order.
    verdict : str
        "insufficient" if it does not preserve, "superreduct" if a proper subset does too, and
        otherwise "reduct".
    witness : tuple[int, int] or None
        For an insufficient set, two objects that must be told apart and are not.
    separating : tuple[str, ...]
        For an insufficient set, a clause that it misses. Any of these would tell the witness apart.
    removable : tuple[str, ...]
        The attributes that can each be dropped on their own.
    reduct : tuple[str, ...] or None
        A reduct inside the set, if there is one and it was settled.
    passing_subset : tuple[str, ...] or None
        A smaller set that passes, where it has too many subsets to settle a reduct inside it. That
        happens only if the kind is not monotone.
    witnesses : dict[str, tuple[int, int]]
        For each needed attribute, two objects that only it tells apart.
    clauses : dict[str, tuple[str, ...]]
        Where there are no objects to show: for each needed attribute, a clause that only it meets.
    degrees : dict[tuple[str, ...], Fraction]
        For `BetaDependency`, the degrees of all attributes, of the set, and of the set without each
        member. For a kind with a relation of its own, those of all attributes and of the set.
    losses : dict[tuple[str, ...], int, Fraction or float]
        Under a measure, the loss of the set and, if it passes, of the set without each member.
    threshold : int, Fraction, float or None
        The greatest loss that passes.
    block : tuple[int, ...]
        The objects of the set's block that loses most, if any does.
    block_classes : dict[Hashable, int]
        How many of those are in each class.
    reasons : dict[str, str]
        For a kind that compares by distance or order, why each witness pair is not told apart. The
        key is the needed attribute, or "" for the witness of an insufficient set.
    minimum_bounds : tuple[int, int] or None
        The least and the most that the shortest reduct's size can be, if it was sought.
    standing : Standing or None
        Under a measure, the matched size and the best loss with their sets, if they were sought.
    assertions : tuple[Assertion, ...]
        If the claim was a minimum, the verdicts on its filters, cost, lower bound and optimality.
    """

    attributes: tuple[str, ...]
    verdict: Verdict
    witness: Pair | None = None
    separating: tuple[str, ...] = ()
    removable: tuple[str, ...] = ()
    reduct: tuple[str, ...] | None = None
    passing_subset: tuple[str, ...] | None = None
    witnesses: dict[str, Pair] = field(default_factory=dict)
    clauses: dict[str, tuple[str, ...]] = field(default_factory=dict)
    degrees: dict[tuple[str, ...], Fraction] = field(default_factory=dict)
    losses: dict[tuple[str, ...], Number] = field(default_factory=dict)
    threshold: Number | None = None
    block: tuple[int, ...] = ()
    block_classes: dict[Hashable, int] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    minimum_bounds: tuple[int, int] | None = None
    standing: Standing | None = None
    assertions: tuple[Assertion, ...] = ()

    is_one_set = True

    @property
    def refuted(self) -> bool:
        """Whether the set is no reduct, or anything else that was claimed of it is false."""
        return self.verdict != "reduct" or any(each.holds is False for each in self.assertions)

    @property
    def undecided(self) -> bool:
        """Whether something that was claimed of a minimum was neither confirmed nor refuted."""
        return any(each.holds is None for each in self.assertions)

    @property
    def raises_degree(self) -> bool:
        """Whether the set fails by having a higher β-dependency degree than all attributes."""
        return bool(self.degrees) and self.degrees[self.attributes] > next(
            iter(self.degrees.values())
        )

    @property
    def minimum_size(self) -> int | None:
        """The size of the shortest reduct, if that was proved."""
        low, high = self.minimum_bounds or (0, 1)
        return low if low == high else None

    @property
    def gap(self) -> int | None:
        """How many attributes more than the shortest reduct a sufficient set has."""
        if self.minimum_size is None or self.verdict == "insufficient":
            return None
        return len(self.attributes) - self.minimum_size

    @property
    def matched_size(self) -> int | None:
        """The least size of a set that loses no more than this one, if that was proved."""
        return self.standing.matched_size if self.standing else None

    @property
    def best_loss(self) -> Number | None:
        """The least loss of a set that is no larger than this one, if that was proved."""
        return self.standing.best_loss if self.standing else None

    def summary(self) -> str:
        if self.raises_degree:
            of_all, own = self.degrees.values()
            return (
                f"{markup.braces(self.attributes)} is no reduct: it raises the dependency degree "
                f"from {of_all} to {own}, and a reduct must keep it"
            )
        verdict = "insufficient" if self.verdict == "insufficient" else f"a {self.verdict}"
        for holds, word in ((False, "false"), (None, "undecided")):
            if about := [each.about for each in self.assertions if each.holds is holds]:
                verdict += f"; {word}: {', '.join(about)}"
        return f"{markup.braces(self.attributes)} is {verdict}"

    def _layout(self, view: View) -> Iterator[str]:
        rows = view.numbering.pair
        if self.witness:
            yield f"It does not tell {rows(self.witness)} apart, and must."
            if self.reasons:
                yield self.reasons[""]
                yield f"It needs at least one of {markup.braces(self.separating)}."
            else:
                yield f"Any of {markup.braces(self.separating)} would."
        elif self.separating:
            yield f"It misses the clause {markup.braces(self.separating)}."
        if self.removable:
            yield f"Each of {markup.braces(self.removable)} can be dropped on its own."
        elif self.verdict == "superreduct":
            yield "No single attribute can be dropped, and yet a smaller subset passes."
        if self.passing_subset is not None:
            yield f"A smaller set that passes: {markup.braces(self.passing_subset)}"
            yield "No reduct inside it was settled: it has too many subsets to try here."
        elif self.verdict == "superreduct":
            yield f"A reduct inside it: {markup.braces(self.reduct or ())}"
        for name, pair in self.witnesses.items():
            if name in self.reasons:
                yield (
                    f"Without {markup.printable(name)}, {rows(pair)} are not told apart. "
                    f"{self.reasons[name]}"
                )
            else:
                yield f"Only {markup.printable(name)} tells {rows(pair)} apart."
        for name, clause in self.clauses.items():
            yield f"Only {markup.printable(name)} meets the clause {markup.braces(clause)}."
        yield from self._sentences_on_losses()
        if self.block:
            counts = [
                f"{count:,} of class {markup.printable(name)}"
                for name, count in self.block_classes.items()
            ]
            held = ", ".join(counts[: view.most]) or markup.counted(len(self.block), "object")
            yield (
                f"The block that loses most holds {held}, among them "
                f"{rows((self.block[0], self.block[-1]))}."
            )
        for names, degree in self.degrees.items():
            yield (f"Dependency degree {markup.approximately(degree)}: {markup.braces(names)}")
        if self.kind and (scales := self.kind.scales):
            shown = (
                f"{name}: {markup.approximately(scales[name])}"
                for name in self.attributes
                if name in scales
            )
            yield f"Scales: {markup.braces(shown)}"
        if self.minimum_bounds:
            gap = "" if self.gap is None else f" The gap is {self.gap}."
            yield shortest_sentence(self.minimum_bounds) + gap
        if self.standing:
            yield from sentences_on(self.standing)
        yield from (each.sentence for each in self.assertions)

    def _sentences_on_losses(self) -> Iterator[str]:
        """They have enough digits to tell the threshold from each loss that fails it."""
        if self.threshold is None:
            return
        failing = [self.attributes]
        if self.verdict != "insufficient":
            needed = (name for name in self.attributes if name not in self.removable)
            failing = [tuple(each for each in self.attributes if each != name) for name in needed]
        digits = max(
            (markup.digits_between(self.losses[names], self.threshold) for names in failing),
            default=6,
        )
        yield f"The loss may be up to {markup.approximately(self.threshold, digits)}."
        for names, loss in self.losses.items():
            yield f"Loss {markup.approximately(loss, digits)}: {markup.braces(names)}"

    def _record(self, numbering: Numbering) -> Record:
        def values() -> dict[str, Any]:
            return fields_of(self, "minimum_size", "gap", "matched_size", "best_loss") | {
                "witness": numbering.many(self.witness),
                "witnesses": {name: numbering.many(pair) for name, pair in self.witnesses.items()},
                "block": numbering.many(self.block),
                "losses": [{"attributes": key, "loss": each} for key, each in self.losses.items()],
                "degrees": [
                    {"attributes": key, "degree": each} for key, each in self.degrees.items()
                ],
            }

        return Record(values, verdict_rows([self], numbering), self._one_row)


def verdict_rows(judged: Iterable[Verification], numbering: Numbering) -> Iterator[list[object]]:
    yield ["attributes", "verdict", "size", "minimum_size", "gap", "evidence"]
    for each in judged:
        figures = [len(each.attributes), each.minimum_size, each.gap]
        evidence = " ".join(each._layout(View(numbering=numbering)))
        yield [markup.braces(each.attributes), each.verdict, *figures, evidence]


def shortest_sentence(bounds: tuple[int, int]) -> str:
    low, high = bounds
    if low == high:
        return f"The shortest reduct has {markup.counted(low, 'attribute')}."
    return f"The shortest reduct has {low} to {high} attributes; the search did not finish."


@with_shared_parameters
def verify(
    table: Subject,
    attributes: Names | Result | Claims,
    kind: Kind | None = None,
    *,
    minimum: bool = True,
    timeout: Timeout = "auto",
    jobs: int | None = None,
) -> Verification:
    """Judge a claimed reduct, with evidence that a person can check.

    Parameters
    ----------
    attributes : str, int or iterable of them
        The claim: names, positions, a mask, or a result that stands for one set. A minimum, also
        from `read_claims`, is judged with its filters, its cost and its optimality.
    kind : Kind, optional
        What to keep. By default that of a result that is given as the claim, and otherwise the
        positive region or, without a decision, the blocks.
    minimum : bool, default True
        Whether to seek the shortest reduct too, for the gap to it. Without this search, a claim
        of optimality stays undecided. Under a measure, the matched size and the best loss are
        sought with it.
    timeout : float or 'auto' or None, default 'auto'
        The time limit of the whole call in seconds, or None. "auto" gives each search
        ten seconds, and the verdict all that it needs.

    Returns
    -------
    Verification
        Whether the set is insufficient, a superreduct or a reduct, and the rows that show it.

    Raises
    ------
    OutOfTime
        If the time limit passes before the verdict.
    LimitError
        If the kind is not monotone, and the verdict needs more subsets than can be tried.

    Examples
    --------
    >>> table = DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])
    >>> print(verify(table, ["a2"]))
    {a2} is insufficient
    It does not tell objects 0 and 1 apart, and must.
    Any of {a1} would.
    The shortest reduct has 1 attribute.
    """
    end, pool = Deadline(None if timeout == "auto" else timeout), Workers(jobs)
    chosen, claim = _one_claim(attributes, table.attributes)
    table, kind = question_of(
        table, attributes if isinstance(attributes, Result | Claims) else (), kind
    )
    with end, pool:
        judged = judge(prepared := Preparation(table, kind), chosen)
    kind = prepared.kind

    def seconds() -> float:
        return SEARCH_SECONDS if timeout == "auto" else end.seconds_left

    best = None
    with attempt(None) as ending, pool:
        if minimum:
            (standing,) = standings(
                prepared, [judged.attributes], share_for_standings(timeout, end)
            )
            judged = replace(judged, standing=standing)
            best = None if claim is None else seek_minimum(table, kind, claim, seconds())
            (judged,) = with_minimum_bounds(prepared, [judged], [best] if best else [], seconds())
    verdicts = () if claim is None else tuple(judge_minimum(claim, best))
    stopped = ending.stopped
    if best is not None and any(each.holds is None for each in verdicts):
        stopped = stopped or best.stopped
    setting = prepared.setting(judged.attributes)
    return ending.deliver(replace(judged, assertions=verdicts, stopped=stopped, **setting))


def share_for_standings(timeout: Timeout, end: Deadline) -> float:
    """Half of a time limit, which leaves the other half for the minimum."""
    return SEARCH_SECONDS if timeout == "auto" else end.seconds_left / 2


def _one_claim(
    claimed: Names | Result | Claims, names: tuple[str, ...]
) -> tuple[int, ClaimedMinimum | None]:
    """The one set that is claimed and, if it is a minimum, what else is said of it."""
    if not isinstance(claimed, Result | Claims):
        return attribute_set(claimed, names), None
    claims = claims_of(claimed, names)
    says_more = claims.core is not None or claims.complete or claims.counts is not None
    if says_more or not claims.reducts or (len(claims.reducts) > 1 and len(claims.minima) != 1):
        raise InputError("verify takes one list of names, which this is not. Judge it with audit.")
    return attribute_set(claims.reducts[0], names), claims.minima[0] if claims.minima else None


def with_minimum_bounds(
    prepared: Preparation,
    judged: list[Verification],
    searched: list[MinimumReduct],
    timeout: float | None,
) -> list[Verification]:
    """With bounds on the shortest reduct's size, if there is any, by an earlier search or anew."""
    by_size = [each for each in searched if not each.costs and each.filters == Filters()]
    best = (
        by_size[0] if by_size else minimum_reduct(prepared.subject, prepared.kind, timeout=timeout)
    )
    if best.lower_bound is None:
        return judged
    inside = (found for each in judged for found in (each.reduct, each.passing_subset))
    passing = [each for each in (best.attributes, *inside) if each is not None]
    ranked = {each.attributes: each.standing for each in judged if each.standing}
    bounds, ranked = pooled(prepared, int(best.lower_bound), passing, ranked)
    return [
        replace(each, minimum_bounds=bounds, standing=ranked.get(each.attributes))
        for each in judged
    ]


def judge(prepared: Preparation, chosen: int) -> Verification:
    """The verdict on one set, with whatever evidence the criterion and the kind give."""
    subject, criterion, kind = prepared.subject, prepared.criterion, prepared.kind

    def names(attributes: int) -> tuple[str, ...]:
        return bitsets.names_of(attributes, subject.attributes)

    judged = Verification(
        attributes=names(chosen), verdict="insufficient", kind=kind, missing=subject.missing
    )
    if failure := criterion.failure(chosen):
        inside = None
        judged = replace(judged, witness=failure.pair, separating=names(failure.clause))
    else:
        needed = criterion.needed(chosen)
        removable = chosen & ~bitsets.set_of(needed)
        inside, is_reduct = subset_inside(criterion, chosen, removable)
        evidence = {subject.attributes[at]: each for at, each in needed.items()}
        judged = replace(
            judged,
            verdict="reduct" if inside == chosen else "superreduct",
            removable=names(removable),
            reduct=names(inside) if is_reduct else None,
            passing_subset=None if is_reduct else names(inside),
            witnesses={name: each.pair for name, each in evidence.items() if each.pair},
            clauses={name: names(each.clause) for name, each in evidence.items() if each.clause},
        )
    if kind is None or not isinstance(subject, DecisionTable):
        return judged
    figures = kind.figures(subject, criterion, chosen, inside)
    return replace(_in_the_table(judged, subject, kind), **vars(figures))


def _in_the_table(judged: Verification, table: DecisionTable, kind: Kind) -> Verification:
    """The witnesses as the kind shows them, each with the reason why it stays together."""
    witness = judged.witness and kind.witness(table, judged.witness)
    witnesses = {name: kind.witness(table, pair) for name, pair in judged.witnesses.items()}
    reasons = {
        name: kind.describe(table, [each for each in judged.attributes if each != name], pair)
        for name, pair in ({"": witness} if witness else witnesses).items()
    }
    reasons = {name: text for name, text in reasons.items() if text}
    return replace(judged, witness=witness, witnesses=witnesses, reasons=reasons)
