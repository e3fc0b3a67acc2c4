"""The textbook method, by SymPy: multiply the CNF out and absorb (Skowron and Rauszer, 1992).

SymPy's `to_dnf` distributes but does not absorb, and on a whole CNF it drowns in redundant terms.
So the clauses are taken one at a time, with absorption after each.
"""

from collections.abc import Iterator
from typing import Any

from logicred.engines.engine import ListingEngine
from logicred.engines.problem import Problem
from logicred.errors import LimitError
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

MAX_TERMS = 2000


def minimal_models(problem: Problem) -> Iterator[Packed]:
    from sympy import And, Or, Symbol, to_dnf

    if problem.is_plainly_impossible():
        return
    symbols = [Symbol(f"x{attribute}") for attribute in range(problem.width)]
    position = {symbol: attribute for attribute, symbol in enumerate(symbols)}
    terms: dict[int, Any] = {0: And()}
    for done, clause in enumerate(bitsets.unpack(problem.clauses)):
        factor = Or(*(symbols[attribute] for attribute in bitsets.members(clause)))
        kept = {held: term for held, term in terms.items() if held & clause}
        expanded = dict(kept)
        for held, term in terms.items():
            if held in kept or held.bit_count() >= problem.max_size:
                continue
            deadline.check(f"expanding clause {done + 1} of {len(problem.clauses)}")
            for product in Or.make_args(to_dnf(term & factor)):
                grown = bitsets.set_of(position[symbol] for symbol in And.make_args(product))
                # New terms cannot absorb one another, nor a kept one.
                if all(other & ~grown for other in kept):
                    expanded[grown] = product
            if len(expanded) > MAX_TERMS:
                raise LimitError(
                    f"The SymPy expansion passed its limit of {MAX_TERMS:,} terms. "
                    'Use `engine="sat"` or `engine="search"`, which have no such limit.'
                )
        terms = expanded
    wanted = [held for held in terms if not problem.include & ~held]
    yield bitsets.pack(wanted, problem.width)


ENGINE = ListingEngine(
    name="sympy", forms=("clauses",), sets=minimal_models, restarts_cheaply=False
)
