"""Engines: a problem in, attribute sets out. They never see a table or a name."""

from logicred.engines import bound, depth, dnf, ilp, partitions, sat, search, subsets

ENGINES = {
    each.ENGINE.name: each.ENGINE
    for each in (dnf, sat, search, depth, partitions, subsets, ilp, bound)
}
