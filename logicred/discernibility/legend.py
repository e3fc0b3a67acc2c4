"""Short labels for attributes, so that a matrix or a formula fits the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from logicred.runtime import markup

_SHORT = 3


@dataclass(frozen=True)
class Legend:
    """A label for each name. Single letters are written side by side, and others with commas.

    >>> legend = Legend.of(["outlook", "windy"])
    >>> legend.joined(legend.labels), legend.keys()
    ('ow', ['o = outlook', 'w = windy'])
    """

    names: Sequence[str]
    labels: Sequence[str]

    @classmethod
    def of(cls, names: Sequence[str]) -> "Legend":
        """The names if they are short, or else their initials, the alphabet, or a1, a2, ..."""
        for labels in (names, [name[:1].lower() for name in names], ascii_lowercase[: len(names)]):
            plain = {each for each in labels if each.isascii() and each.isidentifier()}
            if len(plain) == len(names) and all(len(each) <= _SHORT for each in plain):
                return cls(names, tuple(labels))
        return cls(names, [f"a{number}" for number in range(1, len(names) + 1)])

    @property
    def separator(self) -> str:
        return "," if any(len(label) > 1 for label in self.labels) else ""

    def joined(self, labels: Iterable[str]) -> str:
        return self.separator.join(labels)

    def keys(self) -> list[str]:
        pairs = zip(self.labels, self.names, strict=True)
        return [f"{label} = {markup.printable(name)}" for label, name in pairs if label != name]
