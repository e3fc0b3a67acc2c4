"""When two pieces of text are the same value, and how a number is read exactly."""

import re
import unicodedata
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

from logicred.errors import InputError

Number: TypeAlias = int | float | Decimal
Exact: TypeAlias = int | float | Fraction | Decimal | str

MISSING_MARKS = ("", "?")

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
# Width and spacing are typography. Full compatibility folding would also make 2² equal to 22.
_PLAIN = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {
    ord(form): ord(plain)
    for form, plain in zip("\u00a0\u202f\u2009\u3000\u2212", "    -", strict=True)
}


def tidy(text: str) -> str:
    """Text as it is compared: trimmed, composed, and free of invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE | _PLAIN))
    return text.strip()


def number(text: str) -> Number | None:
    """The number that the text spells, as the plainest type that holds it exactly.

    >>> number("1.0"), number("5.10"), number("0.12345678901234567891"), number("five")
    (1, 5.1, Decimal('0.12345678901234567891'), None)
    """
    if len(text) < 19 and text.isascii() and text.isdigit():
        return int(text)
    if not NUMBER.fullmatch(text):
        return None
    value = Decimal(text)
    if value == value.to_integral_value() and value.adjusted() < 100:
        return int(value)
    nearest = float(value)
    return nearest if Decimal(repr(nearest)) == value else value


def value_of(text: str) -> Hashable:
    """What a cell of a file means on its own: a number, a text, or None if it is missing."""
    text = tidy(text)
    if text in MISSING_MARKS:
        return None
    value = number(text)
    return text if value is None else value


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def sort_key(value: Any) -> tuple[bool, Any]:
    """Numbers in their order, and then all else by its text."""
    return (False, value) if is_number(value) else (True, str(value))


def exact(value: object, what: str) -> Fraction:
    """A number as a fraction. A float is read through its decimal text, so 0.8 is 4/5."""
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{what} must be a number such as 0.75 or 3/4, not {value!r}.") from None


def threshold(value: object, name: str) -> Fraction:
    """A precision in (0, 1], held exactly."""
    fraction = exact(value, f"`{name}`")
    if not 0 < fraction <= 1:
        raise InputError(f"`{name}` must be above 0 and at most 1, not {value}.")
    return fraction
