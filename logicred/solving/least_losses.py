"""For each size, the set that loses least. A local search finds a good one to beat."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logicred.engines.problem import Problem
from logicred.kinds import greedy
from logicred.kinds.measured import WithinLoss, ranks_of_additions
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers
from logicred.solving.driver import listed
from logicred.tables.amounts import Amount, Loss
from logicred.tables.losses import Losses
from logicred.tables.set_losses import SetLosses


def best_sets(losses: SetLosses, max_size: int | None) -> Iterator[tuple[int, Loss, bool]]:
    """Ever better sets of each size in turn, with their loss and whether it is the least.

    It ends early at a loss that no set of any size can beat.
    """
    width, chosen, loss = losses.width, 0, losses.of(0)
    for size in range(1, 1 + (width if max_size is None else min(max_size, width))):
        if losses.is_least(loss):
            return
        chosen = improved(losses, chosen, size)
        yield chosen, (loss := losses.of(chosen)), False
        for better in _ever_better(losses, size, loss):
            chosen, loss = better
            yield chosen, loss, False
        yield chosen, loss, True


def improved(losses: SetLosses, chosen: int, size: int) -> int:
    """The set filled up to the size, and then with members swapped for as long as that helps."""

    def until_full(grown: int) -> Integers:
        if grown.bit_count() == size:
            return np.zeros(1, np.int64)
        return ranks_of_additions(losses, grown)

    chosen |= bitsets.set_of(greedy.additions(chosen, until_full))
    if not isinstance(losses, Losses) and math.comb(losses.width, size) <= 4 * size * losses.width:
        return chosen  # trying every set costs no more than the swaps
    loss = np.inf
    while True:
        before = chosen
        for member in bitsets.members(before):
            after = losses.with_each(chosen ^ 1 << member, _clearly_less(loss))
            loss, after[member] = min(loss, after[member]), np.inf
            if after.min() < _clearly_less(loss):
                chosen, loss = chosen ^ (1 << member | 1 << int(after.argmin())), after.min()
        if chosen == before:
            return chosen


def _clearly_less(loss: float) -> float:
    return min(loss * (1 - 1e-9), loss * (1 + 1e-9)) - 1e-6


def _ever_better(losses: SetLosses, size: int, loss: Loss) -> Iterator[tuple[int, Loss]]:
    if not isinstance(losses, Losses):
        yield from losses.ever_better(size, loss)
        return
    problem = replace(Problem.of(losses.width), max_size=size)
    while True:
        assert isinstance(loss, Amount)
        first = next(listed(WithinLoss(losses, loss, strictly=True), problem), None)
        if first is None:
            return
        chosen = improved(losses, bitsets.unpack(first)[0], size)
        yield chosen, (loss := losses.of(chosen))
