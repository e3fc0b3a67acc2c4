"""MMCS (Murakami and Uno, 2014), with clauses as attribute sets and candidates handled in bulk.

A node has *chosen* attributes, *candidates* that may still join them, the *open* clauses that no
chosen attribute meets, and for each chosen attribute its *critical* clauses, which it alone meets.

1. A candidate that lies in all critical clauses of an attribute would make that one redundant.
2. A candidate that lies in all open clauses finishes a minimal hitting set.
3. The node branches on the open clause with the fewest candidates. A later branch may use the
   attributes of earlier ones, but not the reverse, so each set is found once. Rare attributes go
   first: they leave most clauses open, and so gain most from having few candidates.
4. A critical clause without a candidate keeps its attribute safe for good: its list is dropped.

The clause lists of all levels lie end to end in `pool`. For a level, ``bounds[level]`` holds the
number of lists, then where each begins and the last ends. List 0 is the open clauses.
"""

from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers
from logicred.sets.bitvector import Set, Sets, nothing, only_if, pick, size

__all__ = ["LEVELS", "Sets", "explore"]

LEVELS = 64
_CHOSEN, _CANDIDATES, _BRANCHES = range(3)


@kernel
def explore(
    clauses: Sets, rarity: Sets, max_size: int, pending: Sets, frames: int, work: int, found: Sets,
    batch: int, pool: Sets, stack: Sets, bounds: Integers,
) -> tuple[int, int]:  # fmt: skip
    """Search below the pending frames until `work` clauses are read or `batch` sets are found.

    Returns the number of sets written, and of frames now pending.
    """
    count = 0
    room = len(pool) - len(clauses) - 1
    while frames and work > 0 and count < batch:
        frames -= 1
        for field in range(3):
            stack[field] = pending[3 * frames + field]
        _rebuild(clauses, stack[_CHOSEN], stack[_CANDIDATES] | stack[_BRANCHES], pool, bounds)
        last_level = max_size - size(stack[_CHOSEN]) - 2
        level = 0
        while level >= 0:
            branches = stack[3 * level + _BRANCHES]
            if not branches:
                level -= 1
                continue
            top = bounds[uintp(level), uintp(bounds[uintp(level), 0] + 1)]
            if work <= 0 or count >= batch or top > room or level == LEVELS - 1:
                break
            attribute = _rarest(branches, rarity)
            candidates = stack[3 * level + _CANDIDATES]
            chosen = stack[3 * level + _CHOSEN] | attribute
            stack[3 * level + _BRANCHES] = branches ^ attribute
            stack[3 * level + _CANDIDATES] = candidates | attribute
            start, end = bounds[uintp(level), 1], bounds[uintp(level), 2]
            work -= top - start + 16

            open_end, in_all_open, in_some_open, in_all_met = _split(
                pool, start, end, top, attribute
            )
            if open_end == top:
                found[count] = chosen
                count += 1
                continue
            if level > last_level:
                continue
            candidates &= in_some_open & ~in_all_met
            candidates = _harmless(candidates, attribute, pool, bounds, uintp(level))
            finishers = candidates & in_all_open
            candidates ^= finishers
            while finishers:
                finisher = pick(finishers)
                found[count] = chosen | finisher
                count += 1
                finishers ^= finisher
            if not candidates or level == last_level:
                continue
            branches = _fewest(pool, top, open_end, candidates)
            if branches:
                _descend(pool, bounds, uintp(level), top, open_end, attribute, candidates)
                level += 1
                stack[3 * level + _CHOSEN] = chosen
                stack[3 * level + _CANDIDATES] = candidates & ~branches
                stack[3 * level + _BRANCHES] = branches
        for unfinished in range(level + 1):
            if stack[3 * unfinished + _BRANCHES]:
                for field in range(3):
                    pending[3 * frames + field] = stack[3 * unfinished + field]
                frames += 1
    return count, frames


@inline
def _rarest(attributes: Set, rarity: Sets) -> Set:
    """`rarity` has a set for each binary digit of the attributes' ranks, most significant first."""
    for digit in range(len(rarity)):
        rarer = attributes & rarity[digit]
        attributes = rarer | only_if(not rarer, attributes)
    return pick(attributes)


@inline
def _rebuild(clauses: Sets, chosen: Set, candidates: Set, pool: Sets, bounds: Integers) -> None:
    """Fill level 0 from scratch. The open clauses are those that meet the empty set of `chosen`."""
    top = lists = bounds[0, 1] = 0
    attribute, left = nothing(pool), chosen
    while lists == 0 or bool(attribute):
        start, safe = top, False
        for at in range(len(clauses)):
            if not (clauses[at] & chosen) ^ attribute:
                pool[top] = clauses[at]
                top += 1
                safe |= not clauses[at] & candidates
        if safe and lists:
            top = start
        else:
            lists += 1
            bounds[0, lists + 1] = top
        attribute = pick(left)
        left ^= attribute
    bounds[0, 0] = lists


@inline
def _split(pool: Sets, start: int, end: int, top: int, attribute: Set) -> tuple[int, Set, Set, Set]:
    """Copy the clauses that stay open to `top`.

    Returns their end, their intersection, their union, and the intersection of the others.
    """
    in_some_open = absent_from_open = absent_from_met = nothing(pool)
    for at in range(start, end):
        clause = pool[at]
        stays = not clause & attribute
        pool[top] = clause
        top += stays
        in_some_open |= only_if(stays, clause)
        absent_from_open |= only_if(stays, ~clause)
        absent_from_met |= only_if(not stays, ~clause)
    return top, ~absent_from_open, in_some_open, ~absent_from_met


@inline
def _harmless(candidates: Set, attribute: Set, pool: Sets, bounds: Integers, level: uintp) -> Set:
    """The candidates that, joining the new attribute, leave each earlier one a critical clause."""
    for critical in range(2, bounds[level, 0] + 1):
        harmful = candidates
        at, end = bounds[level, uintp(critical)], bounds[level, uintp(critical + 1)]
        while at < end and bool(harmful):
            harmful &= ~only_if(not pool[at] & attribute, ~pool[at])
            at += 1
        candidates ^= harmful
    return candidates


@inline
def _fewest(pool: Sets, start: int, end: int, candidates: Set) -> Set:
    """The candidates of the open clause that has the fewest."""
    best = pool[start] & candidates
    fewest = size(best)
    for at in range(start + 1, end):
        offered = pool[at] & candidates
        if size(offered) < fewest:
            best, fewest = offered, size(offered)
    return best


@inline
def _descend(
    pool: Sets,
    bounds: Integers,
    level: uintp,
    start: int,
    top: int,
    attribute: Set,
    candidates: Set,
) -> None:
    """Write the next level's critical lists after its open clauses, which run up to `top`."""
    below = level + uintp(1)
    bounds[below, 1], bounds[below, 2] = start, top
    lists = 1
    for source in range(1, bounds[level, 0] + 1):
        # Open clauses that hold the attribute become its list; older lists lose those that do.
        wanted = only_if(source == 1, attribute)
        first, safe = top, False
        for at in range(bounds[level, uintp(source)], bounds[level, uintp(source + 1)]):
            clause = pool[at]
            keep = not (clause & attribute) ^ wanted
            pool[top] = clause
            top += keep
            safe |= keep & (not clause & candidates)
        if safe:
            top = first
        else:
            lists += 1
            bounds[below, uintp(lists + 1)] = top
    bounds[below, 0] = lists
