"""Kinds with a precision β, after Ziarko's variable-precision model."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from logicred.kinds.criterion import Criterion, Evidence
from logicred.kinds.kind import Kind, Option, option
from logicred.kinds.labels import LabelKind
from logicred.sets import bitsets
from logicred.tables.approximations import cut, dependency_degree, upper_cut
from logicred.tables.cells import Exact, threshold
from logicred.tables.profiles import Counts
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, init=False)
class _WithPrecision(Kind):
    beta: Fraction = option(Option("beta", "SHARE", "The precision, such as 0.75 or 3/4."))

    reads_shares = True

    def __init__(self, beta: Exact) -> None:
        object.__setattr__(self, "beta", threshold(beta, "beta"))


class VariablePrecision(_WithPrecision, LabelKind):
    """Keep the classes with a share of at least β in each object's block.

    Parameters
    ----------
    beta : number or str
        The precision β, in (0, 1]. A float is read through its decimal text.

    References
    ----------
    Dynamic Variable Precision Attribute Reduction Algorithm, Definition 5.

    Examples
    --------
    >>> print(VariablePrecision(0.8))
    variable-precision (beta = 4/5)
    """

    def label(self, counts: Counts) -> Hashable:
        return cut(counts, self.beta)


class UpperDistribution(_WithPrecision, LabelKind):
    """Keep the classes with a share above 1 − β in each object's block.

    Parameters
    ----------
    beta : number or str
        The precision β, in (0, 1]. A float is read through its decimal text.
    """

    def label(self, counts: Counts) -> Hashable:
        return upper_cut(counts, self.beta)


class BetaDependency(_WithPrecision):
    """Keep Ziarko's β-dependency degree. It is not monotone, so subsets are searched instead.

    Parameters
    ----------
    beta : number or str
        The precision β, in (0, 1]. A float is read through its decimal text.

    References
    ----------
    Chen, Yang and Zhang, Parameterized Local Reduction of Decision Systems, 2012, Remark 3.3.
    """

    def criterion(self, table: DecisionTable) -> Criterion:
        return _SameDegree(table, self.beta)


class _SameDegree(Criterion):
    monotone = False

    def __init__(self, table: DecisionTable, beta: Fraction) -> None:
        self.width, self._table, self._beta = len(table.columns), table, beta
        self._wanted = dependency_degree(table, beta=beta)

    def degree(self, attributes: int) -> Fraction:
        return dependency_degree(self._table, bitsets.members(attributes), beta=self._beta)

    def failure(self, attributes: int) -> Evidence | None:
        return None if self.degree(attributes) == self._wanted else Evidence()
