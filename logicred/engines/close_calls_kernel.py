"""Whether a sum of fractions reaches its need, in integers of any length.

An integer is an array of digits in base 2¹⁶, lowest first. Once carried, each digit lies in
[-2¹⁵, 2¹⁵) and the last is not 0, so the last digit has the sign of the number, and 0 has no digit.
"""

import numpy as np

from logicred.runtime.compiling import kernel
from logicred.sets.bitsets import Floats, Integers
from logicred.sets.thresholds import ExactTerms


@kernel
def reaches(terms: Floats, exact: ExactTerms, row: int, chosen: Integers, without: int) -> bool:
    """Settle a close call on the chosen attributes but `without`, which may be -1 for none.

    A close call holds no infinite gap, so each term above 0 is that of two numbers.
    """
    x, y = exact.pairs[row]
    is_tie = exact.coarse_needs[x]
    for attribute in chosen:
        if attribute != without and terms[row, attribute] > 0:
            is_tie &= exact.coarse_attributes[attribute]
    if is_tie:
        return not exact.strictly
    zero = np.zeros(0, np.int64)
    # Invariant: excess / denominator is the sum so far less the need, and the denominator is > 0.
    excess = _difference(exact.needs[x, 0, :0], exact.needs[x, 0])
    denominator = _difference(exact.needs[x, 1], exact.needs[x, 1, :0])
    for attribute in chosen:
        if attribute != without and terms[row, attribute] > 0:
            above = _difference(exact.cells[attribute, x], exact.cells[attribute, y])
            factor = above if exact.power == 2 else np.sign(above[-1:])
            above = _multiply_add(above, factor, zero)
            below = _difference(exact.denominators[attribute], exact.denominators[attribute, :0])
            excess = _multiply_add(excess, below, _multiply_add(above, denominator, zero))
            denominator = _multiply_add(denominator, below, zero)
    return excess[-1] > 0 if len(excess) else not exact.strictly


@kernel
def _difference(one: Integers, other: Integers) -> Integers:
    digits = np.zeros(max(len(one), len(other)) + 1, np.int64)
    for at in range(len(one)):
        digits[at] = one[at]
    for at in range(len(other)):
        digits[at] -= other[at]
    return digits[: _carry(digits)]


@kernel
def _multiply_add(one: Integers, other: Integers, addend: Integers) -> Integers:
    digits = np.zeros(max(len(one) + len(other), len(addend)) + 1, np.int64)
    for at in range(len(addend)):
        digits[at] = addend[at]
    for low in range(len(other)):
        for at in range(len(one)):
            digits[low + at] += one[at] * other[low]
    return digits[: _carry(digits)]


@kernel
def _carry(digits: Integers) -> int:
    """Carry in place, given room for the last carry. Returns the length without leading zeros."""
    carry = length = 0
    for at in range(len(digits)):
        value = digits[at] + carry
        carry = (value + (1 << 15)) >> 16
        digits[at] = value - (carry << 16)
        if digits[at]:
            length = at + 1
    return length
