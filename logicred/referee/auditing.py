"""Judge many claims about one table: listed reducts, a core, and that the list is whole."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from logicred.discernibility.function import DiscernibilityFunction, dimacs_clause, dimacs_names
from logicred.engines import sat
from logicred.errors import InputError, advising
from logicred.kinds.kind import Kind
from logicred.referee.verification import (
    SEARCH_SECONDS,
    Timeout,
    Verification,
    judge,
    minimum_bounds,
    shortest_sentence,
)
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Deadline, attempt
from logicred.runtime.layout import Block, Line, Tabular
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.clauses import core_of
from logicred.solving.reduction import core as true_core
from logicred.solving.reduction import discernibility_function, reducts
from logicred.solving.results import Result
from logicred.solving.subject import Subject, claimed_kind, criterion_of, setting_of
from logicred.tables.names import Names, attribute_set
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, kw_only=True, repr=False)
class Audit(Result):
    """The verdicts on many claims. A question that was not asked, or not settled in time, has None.

    Attributes
    ----------
    verifications : tuple[Verification, ...]
        The verdict on each claim, in order.
    names : tuple[str, ...]
        The claims' names, if they were given any.
    minimum_bounds : tuple[int, int] or None
        The least and the most that the shortest reduct's size can be.
    claimed_core : tuple[str, ...] or None
        The core that was claimed.
    core : tuple[str, ...] or None
        The true core, if one was claimed.
    exhaustive : bool or None
        Whether the claims hold every reduct.
    missing_reduct : tuple[str, ...] or None
        A reduct that they lack.
    """

    verifications: tuple[Verification, ...]
    names: tuple[str, ...] = ()
    minimum_bounds: tuple[int, int] | None = None
    claimed_core: tuple[str, ...] | None = None
    core: tuple[str, ...] | None = None
    exhaustive: bool | None = None
    missing_reduct: tuple[str, ...] | None = None

    @property
    def core_is_right(self) -> bool | None:
        """Whether the claimed core is the true one."""
        return None if self.core is None else self.claimed_core == self.core

    @property
    def refuted(self) -> bool:
        """Whether any claim was shown to be false."""
        wrong = any(each.verdict != "reduct" for each in self.verifications)
        return wrong or self.core_is_right is False or self.exhaustive is False

    def summary(self) -> str:
        verdicts = Counter(map(_verdict, self.verifications))
        tally = ", ".join(
            markup.counted(count, verdict, "" if verdict.endswith("reduct") else verdict)
            for verdict, count in sorted(verdicts.items())
        )
        claims = markup.counted(len(self.verifications), "claim")
        return f"{claims}{': ' * bool(tally)}{tally}{self.caveat}"

    def lines(self, most: int | None = markup.SHOWN, first: int = 0) -> Iterable[str]:
        """A table of the claims, in order, and then the findings.

        Parameters
        ----------
        most : int or None, default 20
            How many claims to show, or None for all. Refuted ones are the last to be left out.
        first : int, default 0
            The number of the first claim, if they have no names.

        Returns
        -------
        Iterable[str]
            The lines.
        """
        for block in self._claims(most, first):
            yield from (f"  {line}" for line in block.text())
        yield from self.findings()

    def _blocks(self) -> Iterable[Block]:
        return [*self._claims(markup.SHOWN, 0), *map(Line, self.findings())]

    def _claims(self, most: int | None, first: int) -> list[Block]:
        judged = self.verifications
        shown = sorted(range(len(judged)), key=lambda at: judged[at].verdict == "reduct")[:most]
        rows = [
            [
                self.names[at] if self.names else at + first,
                _verdict(judged[at]),
                "" if judged[at].gap is None else judged[at].gap,
                markup.braces(judged[at].attributes),
            ]
            for at in sorted(shown)
        ]
        grid = Tabular(["claim", "verdict", "gap", "attributes"], rows)
        more = len(judged) - len(rows)
        return [*[grid] * bool(rows), *[Line(f"... and {more:,} more")] * bool(more)]

    def findings(self) -> list[str]:
        """What was found about the table and the list as a whole.

        Returns
        -------
        list[str]
            One sentence for each.
        """
        lines = []
        if self.minimum_bounds:
            lines.append(shortest_sentence(self.minimum_bounds))
        if self.core is not None:
            verdict = "right" if self.core_is_right else "wrong"
            lines.append(f"The claimed core is {verdict}: the core is {markup.braces(self.core)}.")
        if self.missing_reduct is not None:
            lines.append(f"A reduct is missing: {markup.braces(self.missing_reduct)}")
        return lines + ["No reduct is missing."] * bool(self.exhaustive)

    def _columns(self) -> dict[str, Any]:
        judged = self.verifications
        return ({"claim": list(self.names[: len(judged)])} if self.names else {}) | {
            "attributes": [list(each.attributes) for each in judged],
            "verdict": [each.verdict for each in judged],
            "size": [len(each.attributes) for each in judged],
            "gap": [each.gap for each in judged],
        }


def _verdict(judged: Verification) -> str:
    return "with a higher degree" if judged.raises_degree else judged.verdict


@dataclass(frozen=True, repr=False)
class Certificate:
    """Evidence for an outside checker that no reduct is missing.

    Attributes
    ----------
    dimacs : str
        A formula whose models would be missing reducts.
    proof : str or None
        A DRUP proof that it has none, or None if a reduct is missing.
    """

    dimacs: str
    proof: str | None


def audit(
    table: Subject,
    claims: Iterable[Names] | Mapping[str, Names],
    kind: Kind | None = None,
    *,
    core: Names | None = None,
    exhaustive: bool = False,
    minimum: bool = True,
    timeout: Timeout = "auto",
    jobs: int | None = None,
) -> Audit:
    """Verify each claimed reduct and, on request, a claimed core and that no reduct is missing.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    claims : Iterable[str, int or iterable of them]
        The claimed reducts, each a list of attributes. In a dict, they have names.
    kind : Kind, optional
        What to keep. By default that of a result that is given as the claims, and otherwise the
        positive region or, without a decision, the blocks.
    core : str, int or iterable of them, optional
        A claimed core.
    exhaustive : bool, default False
        Whether to check that the claims hold every reduct.
    minimum : bool, default True
        Whether to seek the shortest reduct too, for each claim's gap to it.
    timeout : float or 'auto' or None, default 'auto'
        The time limit of the whole call in seconds, or None. "auto" gives each of the two searches
        ten seconds, and the verdicts all that they need.
    jobs : int, optional
        How many threads to use. By default every core.

    Returns
    -------
    Audit
        What was settled in time.

    Examples
    --------
    >>> table = DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])
    >>> report = audit(table, [["a1"], ["a1", "a2"]], exhaustive=True)
    >>> [each.verdict for each in report.verifications], report.missing_reduct
    (['reduct', 'superreduct'], ('a2',))
    """
    kind, names = claimed_kind(table, claims, kind), table.attributes
    labels = tuple(map(str, claims)) if isinstance(claims, Mapping) else ()
    sets = claimed_sets(names, claims)
    claimed = None if core is None else bitsets.names_of(attribute_set(core, names), names)
    result = Audit(verifications=(), names=labels, claimed_core=claimed, **setting_of(table, kind))
    judged: list[Verification] = []
    end = Deadline(None if timeout == "auto" else timeout)
    with attempt(None) as ending, Workers(jobs):
        with end:
            criterion = criterion_of(table, kind)
            for chosen in sets:
                deadline.check(f"{len(judged):,} of {len(sets):,} claims judged")
                judged.append(judge(table, kind, criterion, chosen))
            if claimed is not None:
                result = replace(result, core=true_core(table, kind))
        if minimum and judged:
            seconds = SEARCH_SECONDS if timeout == "auto" else end.seconds_left / (1 + exhaustive)
            result = replace(result, minimum_bounds=minimum_bounds(table, kind, judged, seconds))
        if exhaustive:
            with Deadline(SEARCH_SECONDS) if timeout == "auto" else end:
                absent = _missing_reduct(table, kind, judged)
            result = replace(result, exhaustive=absent is None, missing_reduct=absent)
    bounded = tuple(replace(each, minimum_bounds=result.minimum_bounds) for each in judged)
    return ending.deliver(replace(result, verifications=bounded, stopped=ending.stopped))


def completeness_certificate(
    table: DecisionTable,
    claims: Iterable[Names],
    kind: Kind | None = None,
    *,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Certificate:
    """Evidence for an outside checker that no reduct is missing.

    The formula says that a set meets every clause of the table and contains no claim that is a true
    reduct. A comment before each table clause names its two data rows, counted from 1.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    claims : Iterable[str, int or iterable of them]
        The claimed reducts, each a list of attributes.
    kind : Kind, optional
        What to keep. By default that of a result that is given as the claims, and otherwise the
        positive region or, without a decision, the blocks.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.

    Returns
    -------
    Certificate
        The formula and its proof.

    Raises
    ------
    OutOfTime
        If the time limit passes.

    Examples
    --------
    >>> table = lr.DecisionTable.from_arrays([[0, 0], [0, 1], [1, 1]], ["no", "yes", "yes"])
    >>> completeness_certificate(table, [["a2"]]).proof
    '0\\n'
    """
    kind = claimed_kind(table, claims, kind)
    sets = claimed_sets(table.attributes, claims)
    with Deadline(timeout), Workers(jobs):
        function = discernibility_function(table, kind)
        listed = [each for each in dict.fromkeys(sets) if _is_minimal_model(function, each)]
        steps = sat.refutation(function.packed, bitsets.pack(listed, len(table.columns)))
    proof = None if steps is None else "\n".join(steps) + "\n"
    return Certificate(_formula(table, function, listed), proof)


def claimed_sets(names: Sequence[str], claims: Iterable[Names] | Mapping[str, Names]) -> list[int]:
    claims = claims.values() if isinstance(claims, Mapping) else claims
    claims = list(claims) if isinstance(claims, Iterable) else [""]
    if any(isinstance(claim, str | int) for claim in claims):
        raise InputError('Each claim must be a list of attributes, as in [["a", "b"], ["c"]].')
    return [attribute_set(claim, names) for claim in claims]


def _is_minimal_model(function: DiscernibilityFunction, chosen: int) -> bool:
    deadline.check()
    met = bitsets.restricted(function.packed, chosen)
    return bool(bitsets.non_empty(met).all()) and core_of(met) == chosen


def _missing_reduct(
    subject: Subject, kind: Kind | None, judged: list[Verification]
) -> tuple[str, ...] | None:
    """Of one reduct more than were rightly claimed, one is missing."""
    listed = {each.attributes for each in judged if each.verdict == "reduct"}
    with advising("Use fewer attributes."):
        found = reducts(subject, kind, limit=len(listed) + 1)
    return next((each for each in found if each not in listed), None)


def _formula(table: DecisionTable, function: DiscernibilityFunction, listed: list[int]) -> str:
    lines = dimacs_names(table.attributes)
    lines.append(f"p cnf {len(table.attributes)} {len(function) + len(listed)}")
    for at, clause in enumerate(bitsets.unpack(function.packed)):
        if function.witnesses is not None:
            lines.append(
                "c rows {} {}".format(*sorted(table.source_rows[function.witnesses[at]] + 1))
            )
        lines.append(dimacs_clause(clause))
    lines += ["c listed reducts", *(dimacs_clause(each, sign=-1) for each in listed)]
    return "\n".join(lines) + "\n"
