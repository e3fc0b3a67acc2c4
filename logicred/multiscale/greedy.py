"""The paper's three algorithms, and the pass that makes their results optimal.

Each starts at the coarsest combination and refines one attribute by one level at a time, taking
the lowest score, until the score is 0. An early step can be made needless by later ones, so the
result is often too fine. Coarsening each attribute in turn, as far as the score stays 0, repairs
that: by monotonicity, an attribute that cannot be coarsened now never can be later.
"""

import random
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from logicred.errors import InputError, require_count, unknown
from logicred.kinds.kind import Kind
from logicred.multiscale.requirements import (
    Requirement,
    consistency,
    requirement_for,
    with_scale_parameters,
)
from logicred.multiscale.results import Scale, Step
from logicred.multiscale.scores import Method, Score, coarsest_score
from logicred.multiscale.table import Levels, MultiScaleTable
from logicred.runtime import deadline
from logicred.runtime.deadline import Deadline
from logicred.runtime.docstrings import with_shared_parameters
from logicred.tables.notes import column_notes

Ties: TypeAlias = Literal["last", "first"]


@with_scale_parameters
def optimal_scale(
    scaled: MultiScaleTable,
    kind: Kind | None = None,
    *,
    at: int | None = None,
    ties: Ties = "last",
    method: Method = "auto",
    timeout: float | None = None,
) -> Scale:
    """One optimal combination: the paper's search, and then each attribute as coarse as it goes.

    Examples
    --------
    >>> levels = {"a": [[0, 1, 2], [0, 0, 1], [0, 0, 0]], "b": [[0, 0, 1], [0, 0, 0]]}
    >>> scaled = MultiScaleTable.from_levels(levels, [0, 1, 0])
    >>> algorithm_1(scaled).levels, optimal_scale(scaled).levels
    ((1, 1), (1, 2))
    """
    with Deadline(timeout):
        requirement = requirement_for(scaled, kind, at)
        coarsest = coarsest_score(scaled, requirement, method)
        trace = _refinements(scaled, coarsest, ties)
        trace += coarsenings(scaled, coarsest, trace[-1].levels)
    return Scale(
        levels=trace[-1].levels,
        acceptable=True,
        optimal=True,
        trace=tuple(trace),
        **result_fields(scaled, requirement),
    )


@with_scale_parameters
def algorithm_1(
    scaled: MultiScaleTable,
    *,
    ties: Ties = "last",
    method: Method = "auto",
    timeout: float | None = None,
) -> Scale:
    """The paper's global search, Algorithm 1, as published. Its result says if it is `optimal`.

    On an inconsistent table it ends at the finest levels. Among equal scores the pseudocode refines
    the last attribute, except that it stops at the first one whose score is 0.
    """
    with Deadline(timeout):
        return _as_published(scaled, consistency(scaled, None), ties, method)


@with_scale_parameters
def algorithm_2(
    scaled: MultiScaleTable,
    at: int,
    *,
    ties: Ties = "last",
    method: Method = "auto",
    timeout: float | None = None,
) -> Scale:
    """The paper's Algorithm 2, as published: keep one block pure, counting objects in conflict."""
    with Deadline(timeout):
        return _as_published(scaled, consistency(scaled, at), ties, method)


@with_scale_parameters
def algorithm_3(
    scaled: MultiScaleTable,
    at: int,
    *,
    ties: Ties = "last",
    method: Method = "auto",
    timeout: float | None = None,
) -> Scale:
    """The paper's Algorithm 3, as published: keep one generalized decision, counting classes."""
    with Deadline(timeout):
        return _as_published(scaled, requirement_for(scaled, None, at), ties, method, by_class=True)


@with_shared_parameters
def meet_of_local_optima(
    scaled: MultiScaleTable,
    sample: int | Iterable[int],
    *,
    seed: int = 0,
    as_published: bool = False,
    timeout: float | None = None,
) -> Scale:
    """For each attribute, the finest level that the local optima of some objects need.

    The paper's Section 7 offers this as a cheap stand-in for the global optimum. The result is
    `acceptable` only if it is globally consistent.

    Parameters
    ----------
    sample : int or Iterable[int]
        The objects, or how many to draw at random.
    seed : int, default 0
        The seed for drawing the objects, where `sample` is a number.
    as_published : bool, default False
        Whether each object's levels come from Algorithm 2, which may be too fine.
    """
    requirement = consistency(scaled, None)
    if not isinstance(sample, Iterable):
        require_count("sample", sample, least=1)
        sample = sorted(random.Random(seed).sample(range(len(scaled)), min(sample, len(scaled))))
    elif seed != 0:
        raise InputError(
            "`seed` is for drawing a sample, and these objects are given. Leave it out."
        )
    objects = tuple(scaled.finest.objects(sample).tolist())
    if not objects:
        raise InputError("The `sample` is empty. It needs at least one object.")
    search = algorithm_2 if as_published else optimal_scale
    with Deadline(timeout):
        levels = scaled.coarsest
        for done, at in enumerate(objects):
            deadline.check(f"{done:,} of {len(objects):,} objects")
            levels = tuple(map(min, levels, search(scaled, at=at).levels))
        coarsest = coarsest_score(scaled, requirement)
        judged = _judged(scaled, coarsest, levels)
    return Scale(sample=objects, **judged, **result_fields(scaled, requirement))


def coarsenings(scaled: MultiScaleTable, coarsest: Score, levels: Levels) -> list[Step]:
    """The steps from an acceptable combination up to an optimal one."""
    steps = []
    for attribute, scale in enumerate(scaled.scales):
        if levels[attribute] == len(scale):
            continue
        deadline.check("coarsening")
        others = score_at(scaled, coarsest, with_level(levels, attribute, len(scale)))
        while (
            levels[attribute] < len(scale)
            and not others.split_by([scale[levels[attribute]]]).value()
        ):
            levels = with_level(levels, attribute, levels[attribute] + 1)
            steps.append(Step("coarsen", levels, 0))
    return steps


def with_level(levels: Levels, attribute: int, level: int) -> Levels:
    return (*levels[:attribute], level, *levels[attribute + 1 :])


def result_fields(scaled: MultiScaleTable, requirement: Requirement) -> dict[str, Any]:
    """The fields that every scale result has."""
    return {
        "attributes": scaled.attributes,
        "_scaled": scaled,
        "keeps": requirement.keeps,
        "at": requirement.at,
        "kind": requirement.kind,
        "missing": scaled.finest.missing,
        "notes": (
            *scaled.finest.notes,
            *column_notes(scaled.finest, measurements=False),
            *requirement.notes_on_the_empty_set(scaled.finest),
        ),
    }


def _as_published(
    scaled: MultiScaleTable,
    requirement: Requirement,
    ties: Ties,
    method: Method,
    *,
    by_class: bool = False,
) -> Scale:
    coarsest = coarsest_score(scaled, requirement, method, by_class=by_class)
    trace = tuple(_refinements(scaled, coarsest, ties))
    judged = _judged(scaled, coarsest, trace[-1].levels)
    return Scale(trace=trace, **judged, **result_fields(scaled, requirement))


def _refinements(scaled: MultiScaleTable, score: Score, ties: Ties) -> list[Step]:
    if ties not in ("last", "first"):
        raise unknown("tie rule", ties, ("last", "first"))
    steps = [Step("start", scaled.coarsest, score.value())]
    while steps[-1].score and max(levels := steps[-1].levels, default=1) > 1:
        tried: list[tuple[Levels, int]] = []
        best: tuple[int, Levels, Score] | None = None
        for attribute, scale in enumerate(scaled.scales):
            if levels[attribute] == 1:
                continue
            deadline.check(f"refining, score {steps[-1].score:,}")
            finer = score.split_by([scale[levels[attribute] - 2]])
            value, candidate = finer.value(), with_level(levels, attribute, levels[attribute] - 1)
            tried.append((candidate, value))
            if best is None or value < best[0] or (value == best[0] and ties == "last"):
                best = value, candidate, finer
            if value == 0:
                break
        assert best is not None
        value, levels, score = best
        steps.append(Step("refine", levels, value, tuple(tried)))
    return steps


def score_at(scaled: MultiScaleTable, coarsest: Score, levels: Levels) -> Score:
    chosen = zip(scaled.scales, levels, strict=True)
    return coarsest.split_by(scale[level - 1] for scale, level in chosen if level < len(scale))


def _judged(scaled: MultiScaleTable, coarsest: Score, levels: Levels) -> dict[str, Any]:
    acceptable = not score_at(scaled, coarsest, levels).value()
    optimal = acceptable and not coarsenings(scaled, coarsest, levels)
    return {"levels": levels, "acceptable": acceptable, "optimal": optimal}
