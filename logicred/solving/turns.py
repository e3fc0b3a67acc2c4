"""Engines that take turns at one incumbent.

Turns are measured in counted work and never by the clock, so the same question always ends with
the same reduct. They double in length. The *favourite* is the engine that last raised the lower
bound, and each other engine gets a small share of what it gets.
"""

import math
from collections.abc import Iterator, Sequence

from logicred.discernibility.known import KnownClauses
from logicred.engines.engine import MinimumEngine, TakeTurn
from logicred.engines.incumbent import Incumbent
from logicred.errors import TooMany

_FIRST_TURN = 4_000_000_000
_SHARE_OF_THE_OTHERS = 0.15


def take_turns(
    engines: Sequence[MinimumEngine], known: KnownClauses, incumbent: Incumbent
) -> Iterator[str]:
    """Run until the incumbent is proved, and yield each engine's name as its turn begins.

    An engine that meets a limit drops out.
    """
    order = sorted(engines, key=lambda engine: not engine.goes_first(known))
    favourite, turn = order[0], float(_FIRST_TURN)
    started: dict[str, TakeTurn] = {}
    credit = {engine.name: 0.0 for engine in order}  # below 0 after a turn that ran over
    while order:
        for engine in list(order):
            if incumbent.is_finished:
                return
            name, bound_before = engine.name, incumbent.least_other_cost
            credit[name] += turn if engine is favourite else turn * _SHARE_OF_THE_OTHERS
            if len(order) == 1 and name in started:
                credit[name] = math.inf
            if credit[name] <= 0:
                continue
            yield name
            try:
                if name not in started:
                    started[name] = engine.start(known, incumbent)
                credit[name] -= started[name](credit[name])
            except TooMany:
                order.remove(engine)
            if incumbent.least_other_cost > bound_before:
                favourite = engine
        turn *= 2
