"""Multi-scale tables for the tests."""

from logicred.multiscale import MultiScaleTable
from tests.samples import CASES


def scaled_of(scales, decisions):
    return MultiScaleTable.from_levels({str(at): each for at, each in enumerate(scales)}, decisions)


def case_scaled(name):
    return scaled_of(**CASES[name]["multi_scale_table"])


def random_scales(rng):
    objects, scales = rng.randint(2, 9), []
    for _ in range(rng.randint(1, 3)):
        scale = [[rng.randrange(5) for _ in range(objects)]]
        for _ in range(rng.randint(0, 3)):
            parents = [rng.randrange(3) for _ in range(5)]
            scale.append([parents[value] for value in scale[-1]])
        scales.append(scale)
    return scales, [rng.randrange(3) for _ in range(objects)]
