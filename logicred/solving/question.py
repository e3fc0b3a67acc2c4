"""A user's arguments, checked and turned into the engines' terms."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

from logicred.discernibility.cnf import DiscernibilityFunction
from logicred.discernibility.separation import Separation
from logicred.discernibility.source import ClauseSource, Method
from logicred.engines.problem import Query
from logicred.errors import InputError, require_count
from logicred.kinds.kind import Kind, kind_for
from logicred.runtime import markup
from logicred.sets import bitsets
from logicred.solving.results import Filters
from logicred.tables.table import DecisionTable, Missing, Names, attribute_set

Subject: TypeAlias = DecisionTable | DiscernibilityFunction


@dataclass(frozen=True, eq=False)
class Question:
    """A table or a function, its kind, and which of its reducts are wanted."""

    subject: Subject
    kind: Kind | None
    query: Query

    @classmethod
    def of(
        cls,
        subject: Subject,
        kind: Kind | None,
        max_size: int | None = None,
        include: Names = (),
        exclude: Names = (),
    ) -> "Question":
        if not isinstance(subject, DiscernibilityFunction):
            kind = kind_for(subject, kind)
        elif kind in (None, subject.kind):
            kind = subject.kind
        else:
            raise InputError("Clauses already say what to keep, so they take no `kind`.")
        require_count("max_size", max_size)
        names = subject.attributes
        query = Query(max_size, attribute_set(include, names), attribute_set(exclude, names))
        if both := bitsets.names_of(query.include & query.exclude, names):
            raise InputError(f"{markup.braces(both)} cannot be in both `include` and `exclude`.")
        return cls(subject, kind, query)

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.subject.attributes

    @property
    def missing(self) -> Missing | None:
        return self.subject.missing

    @property
    def filters(self) -> Filters:
        query = self.query
        return Filters(query.max_size, self.names(query.include), self.names(query.exclude))

    def notes(self, chosen: Collection[str] = ()) -> tuple[str, ...]:
        if isinstance(self.subject, DiscernibilityFunction) or self.kind is None:
            return self.subject.notes
        return self.kind.notes(self.subject, chosen)

    def names(self, attributes: int) -> tuple[str, ...]:
        return bitsets.names_of(attributes, self.attributes)

    def source(self, method: Method = "auto") -> ClauseSource:
        if isinstance(self.subject, DiscernibilityFunction):
            return ClauseSource.of_function(self.subject)
        assert self.kind is not None
        return ClauseSource.of(Separation.of(self.subject, self.kind), method)
