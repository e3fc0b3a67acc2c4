"""Engines: clauses in, attribute sets out. They never see a table or a name.

An enumerating engine is a function from a `Problem` to batches of packed sets.
Together the batches hold each minimal model once, in an order of the engine's own.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from logicred.engines import dnf, sat, search
from logicred.engines.problem import Problem
from logicred.sets.bitsets import Packed

Engine: TypeAlias = Callable[[Problem], Iterator[Packed]]

ENGINES: dict[str, Engine] = {
    "sympy": dnf.minimal_models,
    "sat": sat.minimal_models,
    "search": search.minimal_models,
}
