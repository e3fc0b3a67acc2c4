"""Search for a small table on which adding an attribute raises a measure's loss."""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction

from logicred.errors import InputError, require_count
from logicred.kinds.declarations import first_rise
from logicred.kinds.measure import Measure, Measuring, as_measure, losses_of
from logicred.kinds.nearest import NearestNeighbours
from logicred.kinds.neighbourhood import Neighbourhood
from logicred.runtime import deadline
from logicred.runtime.deadline import attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.tables.table import DecisionTable, Missing
from logicred.theory.counterexamples import Coverage, Search
from logicred.theory.sketches import Sketch, Space, smaller

_MOST_OBJECTS = 12
_MOST_ATTRIBUTES = 3


@with_shared_parameters
def check_monotone(
    measure: Measuring,
    *,
    missing: Missing = "value",
    classes: int = 3,
    random_tables: int = 1000,
    seed: int = 0,
    timeout: float | None = None,
) -> Search:
    """Look for a small table on which a set loses less than one of its supersets.

    Random tables are tried, with numbers that suit the measure's radius, and a failure is shrunk.

    Parameters
    ----------
    measure : str or Measure
        The measure to try, whatever it declares.
    missing : str, default 'value'
        With "any", the tables have missing cells that match anything.
    classes : int, default 3
        No table has more classes.
    random_tables : int, default 1000
        How many tables to try.

    Returns
    -------
    Search
        The counterexample, if any, with the two sets and their losses in its `notes`.

    Examples
    --------
    >>> print(check_monotone(lr.Measure("entropy", over=lr.Neighbourhood(0.15))).summary())
    A counterexample
    """
    measure = as_measure(measure)
    require_count("classes", classes, least=2)
    require_count("random_tables", random_tables, least=1)
    require_count("seed", seed)
    if missing not in ("value", "any"):
        raise InputError(f'`missing` must be "value" or "any" here, not {missing!r}.')
    cells = [None, *_numbers_for(measure)] if missing == "any" else _numbers_for(measure)
    space, rng = Space(len(cells), classes, None), random.Random(seed)
    extra = measure.over.k if isinstance(measure.over, NearestNeighbours) else 0
    table, notes, tried = None, tuple[str, ...](), 0

    def rises(sketch: Sketch) -> bool:
        nonlocal table, notes
        deadline.check(f"{tried:,} tables tried")
        rows = zip(*([cells[at] for at in column] for (column,) in sketch.scales), strict=True)
        own = DecisionTable.from_arrays(list(rows), list(sketch.decisions), missing=missing)
        if rise := first_rise(losses_of(own, measure), own.attributes):
            table, notes = own, (f"{rise}.",)
        return bool(rise)

    with attempt(timeout) as ending:
        while table is None and tried < random_tables:
            tried += 1
            objects = extra + rng.randint(2, _MOST_OBJECTS)
            candidates: Iterable[Sketch] = [
                space.random(objects, rng.randint(1, _MOST_ATTRIBUTES), rng)
            ]
            while failing := next(filter(rises, candidates), None):
                candidates = smaller(failing)
    within = f"with up to {extra + _MOST_OBJECTS} objects and {classes} classes"
    covered = Coverage(random_tables=tried, random_within=within)
    return ending.deliver(
        Search(
            table=table,
            covered=covered,
            kind=None,
            missing=missing,
            stopped=ending.stopped,
            notes=notes,
        )
    )


def _numbers_for(measure: Measure) -> Sequence[float | None]:
    """Within a radius, successive numbers are neighbours and others not, and one sets the range."""
    over = measure.over
    if not (isinstance(over, Neighbourhood) and over.radius):
        return [0, 1, 2] if over is None and not measure.is_of_sets else [0, 1, 3, 7, 12, 20]
    unit = over.scale if isinstance(over.scale, Fraction) else 1
    step = over.radius * Fraction(2, 3)
    return [
        float(each * unit) for each in (0, max(Fraction(1), 4 * step), step, 2 * step, 3 * step)
    ]
