"""The first steps of an explanation: the table, its blocks, and the approximations."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

import numpy as np

from logicred.discernibility.legend import Legend
from logicred.kinds.dominance import Dominance
from logicred.kinds.graded import GradedKind
from logicred.kinds.kind import Kind
from logicred.kinds.labels import OWN_LABEL, LabelKind
from logicred.runtime import markup
from logicred.runtime.layout import Heading, Paragraph, Part, Tabular
from logicred.sets.bitsets import Flags
from logicred.tables import approximations
from logicred.tables.profiles import class_counts_of
from logicred.tables.relations import Relation
from logicred.tables.spans import merits
from logicred.tables.table import DecisionTable


@dataclass(frozen=True)
class Regions:
    """A table under a kind, with a name for each object."""

    table: DecisionTable
    kind: Kind
    relation: Relation
    labels: Sequence[object]

    def steps(self) -> Iterator[Part]:
        yield from self._table()
        yield from self._blocks()
        if self.table.decision is not None:
            yield from self._approximations()

    def required_pairs(self) -> Iterator[Part]:
        """Which pairs of objects have an entry in the matrix."""
        if isinstance(self.kind, GradedKind):
            yield Paragraph(self.kind.pairs_meaning)
            return
        if not (isinstance(self.kind, LabelKind) and self.relation.partitions):
            yield Paragraph(
                "Two objects must be told apart if having one in the other's block would change "
                f"what the kind {self.kind.name} keeps."
            )
            return
        yield Paragraph(
            "Blocks with different labels must be told apart. A block's label is "
            f"{self.kind.meaning}."
        )
        by_label: dict[Hashable, list[str]] = {}
        for block in approximations.blocks(self.table):
            counts = class_counts_of(self.table, np.array(block))
            by_label.setdefault(self.kind.label(counts), []).append(self._set(block))
        for label, blocks in by_label.items():
            yield Paragraph(f"{self._label(label)}: {', '.join(blocks)}")

    def _table(self) -> Iterator[Part]:
        legend, columns = Legend.of(self.table.attributes), self.table.all_columns
        header = ["", *legend.labels]
        if self.table.decision is not None:
            header.append(self.table.decision)
        rows = list(zip(self.labels, *(column.cells() for column in columns), strict=True))
        yield Heading("The table")
        if keys := legend.keys():
            yield Paragraph(", ".join(keys))
        yield Tabular(header, rows, folds=True)

    def _blocks(self) -> Iterator[Part]:
        yield Heading("Blocks")
        if self.relation.partitions:
            blocks = ", ".join(map(self._set, approximations.blocks(self.table)))
            yield Paragraph(f"The objects that agree on all attributes: {blocks}")
            return
        held = "the objects from which no attribute tells it"
        held = self.kind.related_meaning if isinstance(self.kind, GradedKind) else held
        yield Paragraph(f"Each object has a block of its own: {held}.")
        for label, row in zip(self.labels, self._within, strict=True):
            yield Paragraph(f"{label}: {self._set(np.flatnonzero(row))}")

    def _approximations(self) -> Iterator[Part]:
        table, parameters = self.table, self.kind.parameters
        yield Heading("Approximations")
        if isinstance(self.kind, GradedKind):
            if isinstance(self.kind, Dominance):
                yield from self._of_unions()
            beta, degrees = Fraction(1), self.kind.memberships(table, table.attributes)
            region = markup.braces(
                label if degree == 1 else f"{label} to {markup.approximately(degree)}"
                for label, degree in zip(self.labels, map(Fraction, degrees), strict=True)
                if degree
            )
            degree = self.kind.dependency(table, table.attributes)
        else:
            beta = Fraction(str(parameters.get("beta", parameters.get("theta", 1))))
            yield from self._of_classes(beta)
            region = self._set(approximations.positive_region(table, beta=beta))
            degree = approximations.dependency_degree(table, beta=beta)
        at = f" at {beta}" if beta < 1 else ""
        yield Paragraph(f"Positive region{at}: {region}")
        yield Paragraph(f"Dependency degree{at}: {markup.approximately(degree)}")

    def _of_classes(self, beta: Fraction) -> Iterator[Part]:
        lower, upper = "lie inside it", "meet it"
        if beta < 1:
            lower, upper = f"give it a share of at least {beta}", f"give it more than {1 - beta}"
        yield Paragraph(
            f"The lower approximation of a class has the objects whose blocks {lower}, and the "
            f"upper those whose blocks {upper}."
        )
        for name in self.table.classes:
            inner = approximations.lower_approximation(self.table, name, beta=beta)
            outer = approximations.upper_approximation(self.table, name, beta=beta)
            yield self._approximated(f"Class {name}", inner, outer)

    def _of_unions(self) -> Iterator[Part]:
        decision = self.table.require_decision()
        ranks = merits(decision)
        assert ranks is not None
        names = dict(sorted(zip(ranks.tolist(), decision.cells(), strict=True), key=itemgetter(0)))
        yield Paragraph(
            "For the objects of at least some class, the lower approximation has those that "
            "nothing worse dominates, and the upper all that dominate one of them. For at most a "
            "class, it is the other way round."
        )
        for words, near, unions in (
            ("At least", self._within, [(rank, ranks >= rank) for rank in list(names)[1:]]),
            ("At most", self._within.T, [(rank, ranks <= rank) for rank in list(names)[:-1]]),
        ):
            for rank, inside in unions:
                inner = np.flatnonzero(~near[:, ~inside].any(axis=1))
                outer = np.flatnonzero(near[inside].any(axis=0))
                yield self._approximated(f"{words} {names[rank]}", inner, outer)

    def _approximated(self, target: str, inner: Iterable[int], outer: Iterable[int]) -> Paragraph:
        return Paragraph(f"{target}: lower {self._set(inner)}, upper {self._set(outer)}")

    @property
    def _within(self) -> Flags:
        """For each object, which objects its block holds."""
        return np.array(list(self.relation.blocks(np.arange(len(self.table)))))

    def _set(self, objects: Iterable[int]) -> str:
        return markup.braces(self.labels[at] for at in objects)

    def _label(self, label: Hashable) -> str:
        if label is OWN_LABEL:
            return "Each its own label"
        if not isinstance(label, frozenset):
            return f"Label {label}"
        members = (
            " × ".join(map(str, each[::-1])) if type(each) is tuple else each for each in label
        )
        return f"Label {markup.braces(sorted(map(str, members)))}"
