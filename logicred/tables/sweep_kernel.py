"""Lower bounds on the losses of many attribute sets at once, in single precision.

The objects come one at a time, the usually costly ones first, and a set is dropped once its total
passes the limit. For one object, the sets that are left share rows of distances as they share
prefixes. Within a radius, only the neighbours under the prefix that all sets share are looked at.
So memory is a few rows, however many sets there are.

Where a close call leaves an object's loss in doubt, the least that it could be is added, and the
set is marked. The total of any other set is its loss, but for the rounding of the sum. A user's
score that is not yet known becomes a *question*, and the caller adds the answer.

All rows lie in one array. Each holds the objects class by class, and each class is padded to a
multiple of `LANES` with objects that are infinitely far.
"""

from typing import Any

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags, Floats, Integers
from logicred.sets.lanes import (
    LANES,
    Singles,
    count_up_to,
    filled,
    joined,
    load,
    lowered,
    smallest,
    store,
)
from logicred.tables.distances_kernel import MAXIMUM, SQUARES
from logicred.tables.kernel_inputs import FINITE, NO_KEY, KnownScores, Layout
from logicred.tables.measures import SCORES

_MAJORITY, _POSITIVE, _PAIRS, _GINI, _ENTROPY, USERS = range(len(SCORES) + 1)
_majority, _positive, _pairs, _gini, _entropy = (inline(each.of_object) for each in SCORES.values())

_INFINITE_TERM = 2.0 * FINITE
_SHORTLIST = 3 * LANES
_ROUNDING = 2.0**-23  # twice the relative error of one step in single precision


@kernel
def fill_sets(
    attributes: Integers,
    prefix: Integers,
    first: int,
    end: int,
    avoided: Integers,
    lengths: Integers,
    sets: Integers,
) -> int:
    """Write the sets that begin with the prefix and then one of [first, end), and count them.

    All of these are positions in `attributes`. No set holds one of the `avoided`, which lie end to
    end with their members ascending; `lengths` says how many members remain from each place on.
    Each level lists the places up to which the chosen members have matched one of those.
    """
    size, width, count = sets.shape[1], len(attributes), 0
    chosen, tops = np.empty(size, np.intp), np.zeros(size + 2, np.intp)
    places = np.empty((size + 1) * np.count_nonzero(lengths == 1), np.int32)
    for at in range(len(avoided)):
        if at == 0 or lengths[at - 1] == 1:
            places[tops[1]] = at
            tops[1] += 1
    level = 0
    chosen[0] = (prefix[0] if len(prefix) else first) - 1
    while level >= 0:
        chosen[level] += 1
        member, room = chosen[level], size - level - 1
        stop = prefix[level] + 1 if level < len(prefix) else width - room
        if member >= (end if level == len(prefix) else stop):
            level -= 1
            continue
        top, is_covered = tops[level + 1], False
        for at in range(tops[level], tops[level + 1]):
            place = places[at]
            if avoided[place] == member:
                if lengths[place] == 1:
                    is_covered = True
                    break
                place += 1
            places[top] = place
            top += (avoided[place] > member) & (lengths[place] <= room)
        if is_covered:
            continue
        if room:
            level += 1
            tops[level + 1], chosen[level] = top, member
            if level <= len(prefix):
                chosen[level] = (prefix[level] if level < len(prefix) else first) - 1
        else:
            for at in range(uintp(size)):
                sets[uintp(count), at] = attributes[uintp(chosen[at])]
            count += 1
    return count


@kernel
def bound_losses(
    layout: Layout,
    score: int,
    known: KnownScores,
    sets: Integers,
    order: Integers,
    limit: float,
    totals: Floats,
    doubtful: Flags,
    costs: Floats,
    questions: Integers,
) -> tuple[int, int]:
    """Add to each set's total until it passes the limit. `costs` gets each object's mean loss.

    A question is a row of the set, the object, and the counts. Returns how many objects are done,
    which is all unless the room for questions ran short, and how many questions there are.
    """
    places, ranks, labels, starts, rule, members, strict, margin, grid = layout
    keys, values, weights, caps, multiplier, shift = known
    (alive, size), (width, objects), classes = sets.shape, places.shape, len(starts) - 1
    stride, by_maximum = (objects // LANES + classes + 1) * LANES, rule == MAXIMUM
    rows = _aligned((width + size + 1) * stride + _SHORTLIST)
    kept, ends = np.zeros(stride, np.uint32), np.zeros(classes + 1, np.intp)
    low, high = np.zeros(classes, np.intp), np.zeros(classes, np.intp)
    whole, ready = np.empty(objects), np.full(width, -1)
    logs = np.zeros(objects + 1)
    for count in range(2, objects + 1 if score == _ENTROPY else 0):
        logs[count] = np.log(count)
    live, shared = np.arange(alive), _shared_prefixes(sets)
    relative, absolute = (size + 4) * _ROUNDING, 4 * margin
    inner, outer = 1 - relative - absolute, 1 + relative + absolute
    if grid > 2 * (outer - inner):  # a close call is a tie
        inner = outer = inner if strict else outer
    reach = np.inf if members else outer

    asked, spare = 0, (width + size + 1) * stride
    for done, x in enumerate(order):
        if not alive:
            break
        if score == USERS and asked + alive > len(questions):
            return done, asked
        common, own = size - 1, labels[x]
        for at in range(uintp(1), uintp(alive)):
            common = min(common, shared[at])
        base = (width + common) * stride
        _measure_prefix(places, rule, x, sets[live[0]], common, whole)
        length = _keep_near(whole, starts, reach, kept, ends, rows, base)
        shared[0], survivors, carried, spent = common, 0, size, 0.0
        for at in range(uintp(alive)):
            which, above, terms = uintp(live[at]), 0, 0
            for level in range(shared[at], size):
                attribute = sets[which, uintp(level)]
                above, terms = (width + level) * stride, attribute * stride
                if ready[uintp(attribute)] != x:
                    ready[attribute] = x
                    _fill_terms(places, rule, attribute, x, kept, length, rows, terms)
                if level < size - 1 or members:
                    for y in range(0, length, LANES):
                        row = joined(load(rows, above + y), load(rows, terms + y), by_maximum)
                        store(rows, above + stride + y, row)

            loss, unnamed = -1.0, 0
            if members and score != USERS:
                loss = _by_nearest_rival(
                    rows, above + stride, ends, own, members, score, relative, absolute
                )
            if loss < 0:
                if members:
                    edge = _nth_by_shortlist(rows, above + stride, length, members, spare)
                    doubt = 2 * relative * edge + absolute
                    inner, outer = edge - doubt, edge + doubt
                    if edge > FINITE:  # infinite distances all tie
                        inner = outer = size * _INFINITE_TERM
                    elif grid > 4 * doubt:
                        inner = outer
                sure, possible = 0, 0
                inside, outside = filled(inner), filled(outer)
                for label in range(uintp(classes)):
                    least, most = 0, 0
                    for y in range(ends[label], ends[label + uintp(1)], LANES):
                        row = joined(load(rows, above + y), load(rows, terms + y), by_maximum)
                        least += count_up_to(row, inside)
                        most += count_up_to(row, outside)
                    low[label], high[label] = least, most
                    sure, possible = sure + least, possible + most
                if members and sure < possible:
                    if possible == members or _are_identical(
                        rows, above + stride, length, inner, outer, kept, ranks, sets, which
                    ):
                        sure = possible
                        for label in range(uintp(classes)):
                            low[label] = high[label]
                    else:  # ties fill the granule with rivals, whose classes are not known
                        unnamed = max(0, members - sure - high[own] + low[own])
                if score != USERS:
                    # Each of these falls with the object's own class, and rises with any other.
                    mine = high[uintp(own)]
                    granule = sure - low[uintp(own)] + mine + unnamed
                    loss = _built_in(score, granule, mine, low, own, logs)
                elif sure == possible:
                    loss = _recalled(keys, values, weights, caps, multiplier, shift, low, own)
                    if np.isnan(loss):
                        questions[asked, 0], questions[asked, 1] = which, x
                        for label in range(classes):
                            questions[asked, 2 + label] = low[label]
                        asked += 1
                if sure < possible:
                    doubtful[which] = True
                loss = loss if loss > 0 else 0.0

            spent += loss
            totals[which] += loss
            stays, carried = totals[which] <= limit, min(carried, shared[at])
            live[uintp(survivors)], shared[uintp(survivors)] = which, carried
            survivors += stays
            carried = size if stays else carried
        costs[x], alive = spent / alive, survivors
    return len(order), asked


@kernel
def remember(known: KnownScores, new_keys: Integers, new_values: Floats) -> None:
    """A reader that meets a key before its value finds NaN, and takes the score as unknown."""
    keys, values, _, _, multiplier, shift = known
    for at in range(len(new_keys)):
        first, second = new_keys[at, 0], new_keys[at, 1]
        slot = _slot(keys, multiplier, shift, first, second)
        values[slot], keys[slot, 1], keys[slot, 0] = new_values[at], second, first


@inline
def _slot(keys: Integers, multiplier: Any, shift: Any, first: int, second: int) -> Any:
    """Where the key is or, if it is not there, where it belongs."""
    slot = ((uintp(second) * multiplier + uintp(first)) * multiplier) >> shift
    while ((keys[slot, 0] != first) | (keys[slot, 1] != second)) & (keys[slot, 0] != NO_KEY):
        slot = (slot + uintp(1)) & uintp(len(keys) - 1)
    return slot


@inline
def _recalled(
    keys: Integers,
    values: Floats,
    weights: Integers,
    caps: Integers,
    multiplier: Any,
    shift: Any,
    counts: Integers,
    own: int,
) -> float:
    first, second, fits = own + 0, 0, True
    for label in range(uintp(len(counts))):
        first += counts[label] * weights[0, label]
        second += counts[label] * weights[1, label]
        fits &= counts[label] <= caps[label]
    slot = _slot(keys, multiplier, shift, first, second)
    is_known = fits & (keys[slot, 0] == first) & (keys[slot, 1] == second)
    return values[slot] if is_known else np.nan


@inline
def _built_in(score: int, size: int, mine: int, counts: Integers, own: int, logs: Floats) -> float:
    if score == _ENTROPY:
        return _entropy(uintp(size), uintp(mine), 0, logs)
    if score == _GINI:
        return _gini(size, mine, 0, logs)
    if score == _PAIRS:
        return _pairs(size, mine, 0, logs)
    if score == _POSITIVE:
        return _positive(size, mine, 0, logs)
    leaders, is_unbeaten = 1, True
    for label in range(len(counts)):
        leaders += (counts[uintp(label)] == mine) & (label != own)
        is_unbeaten &= counts[uintp(label)] <= mine
    return _majority(size, mine, leaders * is_unbeaten, logs)


@inline
def _aligned(length: int) -> Singles:
    """An array of `length` floats, in which no vector straddles two lines of the cache."""
    room = np.empty(length + LANES, np.float32)
    return room[(LANES - np.intp(room.ctypes.data) // 4 % LANES) % LANES :]


@inline
def _shared_prefixes(sets: Integers) -> Integers:
    """How many first members each set has in common with the one before, the last apart."""
    shared = np.zeros(len(sets), np.intp)
    for at in range(1, len(sets)):
        count, is_same = 0, True
        for level in range(uintp(sets.shape[1] - 1)):
            is_same &= sets[uintp(at), level] == sets[uintp(at - 1), level]
            count += is_same
        shared[at] = count
    return shared


@inline
def _term(gap: float, rule: int) -> float:
    term = gap * gap if rule == SQUARES else abs(gap)
    term = term if term > 0 else 0.0  # a missing cell that matches anything gives NaN
    return term if term < _INFINITE_TERM else _INFINITE_TERM


@inline
def _measure_prefix(
    places: Floats, rule: int, x: int, attributes: Integers, count: int, whole: Floats
) -> None:
    for y in range(uintp(len(whole))):
        whole[y] = 0
    for level in range(count):
        theirs = places[attributes[level]]
        mine = theirs[x]
        for y in range(uintp(len(whole))):
            term, before = _term(theirs[y] - mine, rule), whole[y]
            whole[y] = (term if term > before else before) if rule == MAXIMUM else before + term


@inline
def _keep_near(
    whole: Floats,
    starts: Integers,
    reach: float,
    kept: Integers,
    ends: Integers,
    rows: Singles,
    base: int,
) -> int:
    """List the objects within reach, with their distances as the row at `base`."""
    length = 0
    for label in range(len(starts) - 1):
        for y in range(uintp(starts[label]), uintp(starts[label + 1])):
            kept[uintp(length)], rows[uintp(base + length)] = y, whole[y]
            length += whole[y] <= reach
        store(rows, base + length, filled(np.inf))
        length = ends[label + 1] = (length + LANES - 1) // LANES * LANES
    return length


@inline
def _fill_terms(
    places: Floats,
    rule: int,
    attribute: int,
    x: int,
    kept: Integers,
    length: int,
    rows: Singles,
    start: int,
) -> None:
    mine = places[attribute, x]
    for at in range(uintp(length)):
        rows[uintp(start) + at] = _term(places[uintp(attribute), kept[at]] - mine, rule)


@inline
def _least_above(rows: Singles, start: int, end: int, floor: float) -> float:
    """Two running minima, since each step waits for the one before."""
    one, other, floors = filled(np.inf), filled(np.inf), filled(floor)
    for y in range(start, end, LANES):
        one, other = other, lowered(one, load(rows, y), floors)
    return smallest(lowered(one, other, floors))


@inline
def _count(rows: Singles, start: int, end: int, edge: float) -> int:
    count, edges = 0, filled(edge)
    for y in range(start, end, LANES):
        count += count_up_to(load(rows, y), edges)
    return count


@inline
def _nth_smallest(rows: Singles, start: int, length: int, nth: int) -> float:
    edge = 0.0  # the object itself
    while _count(rows, start, start + length, edge) < nth:
        edge = _least_above(rows, start, start + length, edge)
    return edge


@inline
def _nth_by_shortlist(rows: Singles, start: int, length: int, nth: int, spare: int) -> float:
    """The nearest objects are nearly always among the three least distances of each lane."""
    if nth <= LANES:
        one, two, three, floors = filled(np.inf), filled(np.inf), filled(np.inf), filled(-1.0)
        for y in range(start, start + length, LANES):
            row = load(rows, y)
            one, row = lowered(one, row, floors), joined(one, row, True)
            two, row = lowered(two, row, floors), joined(two, row, True)
            three = lowered(three, row, floors)
        store(rows, spare, one)
        store(rows, spare + LANES, two)
        store(rows, spare + 2 * LANES, three)
        edge = _nth_smallest(rows, spare, _SHORTLIST, nth)
        if smallest(three) >= edge:  # so no distance below the edge was left out
            return edge
    return _nth_smallest(rows, start, length, nth)


@inline
def _by_nearest_rival(
    rows: Singles,
    start: int,
    ends: Integers,
    own: int,
    members: int,
    score: int,
    relative: float,
    absolute: float,
) -> float:
    """The loss, if it follows from how many objects are nearer than the nearest rival, or -1."""
    first, end = start + ends[uintp(own)], start + ends[uintp(own + 1)]
    rival = min(
        _least_above(rows, start, first, -1.0),
        _least_above(rows, end, start + ends[uintp(len(ends) - 1)], -1.0),
    )
    doubt = 2 * relative * rival + absolute
    if _count(rows, first, end, min(rival - doubt, FINITE)) >= members:
        return 0.0
    if score == _POSITIVE and rival < FINITE and _count(rows, first, end, rival + doubt) < members:
        return 1.0
    return -1.0


@inline
def _are_identical(
    rows: Singles,
    start: int,
    length: int,
    inner: float,
    outer: float,
    kept: Integers,
    ranks: Integers,
    sets: Integers,
    which: Any,
) -> bool:
    """Whether the objects between the two edges agree on the set, and so are equally far."""
    first, are_identical = -1, True
    inside, outside = filled(inner), filled(outer)
    for run in range(0, length, LANES):
        row = load(rows, start + run)
        if count_up_to(row, inside) == count_up_to(row, outside):
            continue
        for at in range(run, run + LANES):
            if np.float32(inner) < rows[start + at] <= np.float32(outer):
                first = kept[at] if first < 0 else first
                for level in range(sets.shape[1]):
                    attribute = sets[which, level]
                    are_identical &= ranks[attribute, kept[at]] == ranks[attribute, first]
    return are_identical
