"""Reducts of the user's own definitions: by a label of class counts, or by any predicate."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from logicred.errors import InputError, LimitError, advising, require_count
from logicred.kinds.criterion import Criterion, Predicate
from logicred.kinds.kind import Kind
from logicred.kinds.labels import OWN_LABEL, LabelKind
from logicred.kinds.local import class_list
from logicred.runtime import deadline
from logicred.runtime.deadline import attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.markup import braces
from logicred.sets import bitsets
from logicred.solving.listing import Reducts
from logicred.solving.reduction import reducts
from logicred.tables.profiles import Counts
from logicred.tables.table import DecisionTable
from logicred.theory.counterexamples import Coverage, Search

_MAX_COUNT_VECTORS = 1_000_000


@dataclass(frozen=True)
class LabelledBy(LabelKind):
    """The kind that keeps a function of the class counts for each object's block.

    The reducts tell different labels apart. A label that this does not keep is refused; see
    `check_label`.

    Parameters
    ----------
    function : callable
        Takes a dict from each class in a block to its number of objects, and returns the label.
    """

    function: Callable[[Counts], Hashable] = field(repr=False)

    @property
    def name(self) -> str:
        return f"labelled by {getattr(self.function, '__name__', 'a function')}"

    def label(self, counts: Counts) -> Hashable:
        label = self.function(dict(counts))
        if isinstance(label, dict):
            return frozenset(label.items())
        if isinstance(label, set | list):
            return frozenset(label) if isinstance(label, set) else tuple(label)
        return label


@with_shared_parameters
def check_label(
    kind: LabelKind | Callable[[Counts], Hashable],
    *,
    max_objects: int = 12,
    classes: int | Sequence[Hashable] = 3,
    timeout: float | None = None,
) -> Search:
    """Look for a table that shows that a label has no discernibility matrix.

    It has one exactly when two blocks with the same label always merge into that label. So all
    tables of two blocks are tried. A counterexample has no clause, yet needs its one attribute.

    Parameters
    ----------
    kind : LabelKind or callable
        A kind that labels blocks, or its label function.
    max_objects : int, default 12
        The most objects of the two blocks together.
    classes : int or Sequence[Hashable], default 3
        The classes, such as ``table.classes``. A number n means 0 to n − 1.

    Examples
    --------
    >>> check_label(lambda counts: max(counts.values()) >= 2).table.rows
    [(0,), (1,)]
    """
    require_count("max_objects", max_objects, least=2)
    names = class_list(range(classes) if isinstance(classes, int) else classes)
    if not callable(kind) and not isinstance(kind, LabelKind):
        raise InputError(f"This needs a label function or a kind that has one, not {kind}.")
    if (max_objects + 1) ** len(names) > _MAX_COUNT_VECTORS:
        raise LimitError("That is too many blocks to try. Lower `max_objects` or `classes`.")
    labelling = kind if isinstance(kind, LabelKind) else LabelledBy(kind)
    vectors = (each for each in product(range(max_objects + 1), repeat=len(names)) if any(each))
    labels = {
        vector: labelling.label(
            {name: count for name, count in zip(names, vector, strict=True) if count}
        )
        for vector in sorted((each for each in vectors if sum(each) <= max_objects), key=sum)
    }
    if isinstance(labelling, LabelledBy) and len(set(labels.values())) == 1:
        raise InputError(
            f"The label is the same for every block of the classes {braces(names)}, so nothing "
            "would be checked. Name its own `classes`, or raise `max_objects`."
        )
    table, tried = None, 0
    with attempt(timeout) as ending:
        for merged, label in labels.items():
            deadline.check(f"{tried:,} tables tried")
            for one in product(*(range(count + 1) for count in merged)):
                other = tuple(whole - part for whole, part in zip(merged, one, strict=True))
                if not any(one) or one > other:
                    continue
                tried += 1
                if labels[one] is not OWN_LABEL and labels[one] == labels[other] != label:
                    table = _two_blocks(names, one, other)
                    break
            if table is not None:
                break
    within = f"each of two blocks, with up to {max_objects} objects and the classes {braces(names)}"
    covered = Coverage(small_tables=tried, within=within)
    return ending.deliver(
        Search(table=table, covered=covered, kind=labelling, missing=None, stopped=ending.stopped)
    )


@with_shared_parameters
def reducts_of(
    predicate: Callable[[tuple[str, ...]], bool],
    attributes: Sequence[str] | DecisionTable,
    *,
    monotone: bool = False,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> Reducts:
    """The sets that satisfy a predicate while no proper subset does. It need not be monotone.

    Parameters
    ----------
    predicate : callable
        Takes a tuple of names, and says whether that set will do.
    attributes : Sequence[str] or DecisionTable
        The names, or a table that has them.
    monotone : bool, default False
        Whether every superset of a set that will do does too. True is tested, and is then far
        quicker. Otherwise subsets are tried one by one, up to 2²⁰ of them.

    Examples
    --------
    >>> list(reducts_of(lambda names: len(names) == 2 or "c" in names, ["a", "b", "c"]))
    [('c',), ('a', 'b')]
    """
    names = attributes.attributes if isinstance(attributes, DecisionTable) else attributes
    table = DecisionTable.from_arrays([[0] * len(names)], [0], names=names)
    with advising("Use fewer, or set a small `max_size`."):
        found = reducts(
            table, _DefinedBy(predicate, monotone), max_size=max_size, limit=limit, timeout=timeout
        )
    return replace(found, kind=None, missing=None)


@dataclass(frozen=True)
class _DefinedBy(Kind):
    predicate: Callable[[tuple[str, ...]], bool] = field(repr=False)
    monotone: bool

    def notes_on_the_empty_set(self, table: DecisionTable) -> tuple[str, ...]:
        return ()

    def criterion(self, table: DecisionTable) -> Criterion:
        def holds(chosen: int) -> bool:
            return self.predicate(bitsets.names_of(chosen, table.attributes))

        return Predicate(len(table.columns), holds, self.monotone)


def _two_blocks(names: Sequence[Hashable], *blocks: tuple[int, ...]) -> DecisionTable:
    objects = [
        (row, name)
        for row, block in enumerate(blocks)
        for name, count in zip(names, block, strict=True)
        for _ in range(count)
    ]
    return DecisionTable.from_arrays([[row] for row, _ in objects], [name for _, name in objects])
