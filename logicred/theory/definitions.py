"""Reducts of the user's own definitions: by a label of class counts, or by any predicate."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import product

from logicred.budget import Budget
from logicred.cnf import DiscernibilityFunction
from logicred.errors import LimitError, require_count
from logicred.kinds import OWN_LABEL, LabelKind
from logicred.partition import Counts
from logicred.question import Question
from logicred.reduction import Listing
from logicred.results import Reducts
from logicred.table import DecisionTable
from logicred.theory.counterexamples import Coverage, Search

_MAX_COUNT_VECTORS = 1_000_000


@dataclass(frozen=True)
class LabelledBy(LabelKind):
    """The kind that keeps ``function(counts)`` for each object's block.

    `counts` maps each class in the block to its number of objects. The reducts tell different
    labels apart, which keeps every label only if `check_label` finds no fault.
    """

    function: Callable[[Counts], Hashable] = field(repr=False)

    @property
    def name(self) -> str:
        return f"labelled by {getattr(self.function, '__name__', 'a function')}"

    def label(self, counts: Counts) -> Hashable:
        label = self.function(dict(counts))
        if isinstance(label, set | list):
            return frozenset(label) if isinstance(label, set) else tuple(label)
        return label


def check_label(
    kind: LabelKind | Callable[[Counts], Hashable],
    *,
    max_objects: int = 12,
    classes: int = 3,
    timeout: float | None = None,
) -> Search:
    """Look for a table that shows that the label has no discernibility matrix.

    It has one exactly when two blocks with the same label always merge into that label. So all
    tables of two blocks are tried. A counterexample has no clause, yet needs its one attribute.

    >>> check_label(lambda counts: max(counts.values()) >= 2).table.rows
    [(0,), (1,)]
    """
    require_count("max_objects", max_objects, least=2)
    require_count("classes", classes, least=1)
    if (max_objects + 1) ** classes > _MAX_COUNT_VECTORS:
        raise LimitError("That is too many blocks to try. Lower `max_objects` or `classes`.")
    labelling = kind if isinstance(kind, LabelKind) else LabelledBy(kind)
    vectors = (each for each in product(range(max_objects + 1), repeat=classes) if any(each))
    labels = {
        vector: labelling.label({name: count for name, count in enumerate(vector) if count})
        for vector in sorted((each for each in vectors if sum(each) <= max_objects), key=sum)
    }
    table, tried = None, 0
    with Budget(timeout) as budget:
        for merged, label in labels.items():
            budget.check(f"{tried:,} tables tried")
            for one in product(*(range(count + 1) for count in merged)):
                other = tuple(whole - part for whole, part in zip(merged, one, strict=True))
                if not any(one) or one > other:
                    continue
                tried += 1
                if labels[one] is not OWN_LABEL and labels[one] == labels[other] != label:
                    table = _two_blocks(one, other)
                    break
            if table is not None:
                break
    within = f"each of two blocks, with up to {max_objects} objects and {classes} classes"
    covered = Coverage(small_tables=tried, within=within)
    return budget.deliver(
        Search(table=table, covered=covered, kind=labelling, missing=None, stopped=budget.stopped)
    )


def reducts_of(
    predicate: Callable[[tuple[str, ...]], bool],
    attributes: Sequence[str] | DecisionTable,
    *,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> Reducts:
    """The sets that satisfy a predicate while no proper subset does. It need not be monotone.

    Subsets are tried one by one, up to 2²⁰ of them.

    >>> list(reducts_of(lambda names: len(names) == 2 or "c" in names, ["a", "b", "c"]))
    [('c',), ('a', 'b')]
    """
    names = attributes.attributes if isinstance(attributes, DecisionTable) else attributes
    question = Question.of(
        DiscernibilityFunction.from_clauses([], attributes=names), None, max_size
    )

    def holds(chosen: int) -> bool:
        return bool(predicate(question.names(chosen)))

    return Listing(question, "auto", limit, Budget(timeout), holds).collect()


def _two_blocks(*blocks: tuple[int, ...]) -> DecisionTable:
    objects = [
        (row, name)
        for row, block in enumerate(blocks)
        for name, count in enumerate(block)
        for _ in range(count)
    ]
    return DecisionTable.from_arrays([[row] for row, _ in objects], [name for _, name in objects])
