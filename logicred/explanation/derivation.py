"""From the entries of a matrix to the reducts, by absorption and distribution, step by step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Term: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Multiplication:
    """One step of distribution: the terms so far, times one `clause`.

    `terms` are those that result after absorption. The products in `absorbed` were dropped, since
    each holds one of those terms.
    """

    clause: Term
    terms: tuple[Term, ...]
    absorbed: tuple[Term, ...]


def absorption(sets: Iterable[Iterable[str]], names: Sequence[str]) -> dict[Term, tuple[Term, ...]]:
    """The minimal sets, by size and in column order, each with those that it is first to absorb."""
    positions = {tuple(sorted(set(map(names.index, one)))) for one in sets}
    absorbed: dict[Term, tuple[Term, ...]] = {}
    for one in sorted(positions, key=lambda each: (len(each), each)):
        term = tuple(names[at] for at in one)
        absorber = next((each for each in absorbed if set(each) <= set(term)), term)
        absorbed[absorber] = () if absorber == term else (*absorbed[absorber], term)
    return absorbed


def distribution(clauses: Iterable[Term], names: Sequence[str]) -> Iterator[Multiplication]:
    """Multiply in each clause. A term that meets it already stays, as t ∧ (a ∨ b) is t if a ∈ t."""
    terms: tuple[Term, ...] = ((),)
    for clause in clauses:
        products = ((*term, name) for term in terms for name in (set(term) & set(clause) or clause))
        minimal = absorption(products, names)
        terms = tuple(minimal)
        yield Multiplication(clause, terms, sum(minimal.values(), ()))
