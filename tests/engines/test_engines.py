import pytest

import logicred as lr
from logicred.engines import sat, search
from tests import oracle
from tests.samples import function_of, numbered


@pytest.mark.parametrize("engine", ["sat", "search"])
@pytest.mark.kernels
def test_work_cut_into_tiny_pieces_gives_the_same_sets(rng, monkeypatch, engine):
    monkeypatch.setattr(sat, "_MODELS_PER_SOLVER", 3)
    monkeypatch.setattr(sat, "_CONFLICTS_PER_CALL", 1)
    for name, value in {"_FIRST_BATCH": 1, "_LARGEST_BATCH": 2, "_WORK_PER_PIECE": 40}.items():
        monkeypatch.setattr(search, name, value)
    for _ in range(40):
        clauses = [rng.sample(range(9), rng.randint(2, 4)) for _ in range(rng.randint(3, 14))]
        size = rng.choice([3, 4, 9])
        found = lr.reducts(function_of(clauses, 9), engine=engine, max_size=size, jobs=3)
        assert numbered(found) == [
            one for one in oracle.hitting_sets(clauses, 9) if len(one) <= size
        ]


@pytest.mark.parametrize("width", [24, 129])
@pytest.mark.slow
def test_the_engines_agree_past_the_reach_of_brute_force(rng, width):
    for _ in range(5):
        used = rng.sample(range(width), 24)
        function = function_of([rng.sample(used, rng.randint(3, 9)) for _ in range(60)], width)
        for asked in ({}, {"max_size": 7, "include": used[:1]}):
            assert lr.reducts(function, engine="sat", **asked) == lr.reducts(
                function, engine="search", **asked
            )


@pytest.mark.slow
@pytest.mark.kernels
def test_a_search_deeper_than_one_stack():
    ring = [[a, b] for a in range(90) for b in range(a)]
    assert lr.count_reducts(function_of(ring, 90), engine="search").by_size == {89: 90}
