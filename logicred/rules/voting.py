"""Rules applied to rows. Those that match vote with their support; failing that, the nearest do."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from logicred.errors import InputError
from logicred.rules.matching import Matcher
from logicred.rules.rule import Rule
from logicred.runtime import deadline
from logicred.sets.bitsets import Floats


class Ballot:
    """The votes of rules on `size` rows. `best` is each row's largest share of conditions met."""

    def __init__(
        self,
        rules: Sequence[Rule],
        classes: Sequence[Hashable],
        matchers: Mapping[str, Matcher],
        size: int,
    ) -> None:
        if not classes:
            raise InputError("There is no rule and no class to fall back on. Fit some rules first.")
        self._rules, self._matchers = rules, matchers
        place = {name: at for at, name in enumerate(classes)}
        self.best, votes = np.zeros(size), np.zeros((len(place), size), np.int64)
        for rule, share in self.shares():
            if (better := share > self.best).any():
                votes[:, better], self.best = 0, np.maximum(self.best, share)
            own = votes[place[rule.decision]]
            np.add(own, rule.support, out=own, where=share == self.best)
        self.decisions = [classes[at] for at in votes.argmax(axis=0).tolist()]

    def shares(self) -> Iterator[tuple[Rule, Floats]]:
        """Each rule, with the share of its conditions that each row meets."""
        for rule in self._rules:
            deadline.check()
            met = np.zeros(len(self.best))
            for name, value in rule.conditions:
                met += self._matchers[name].meeting(value)
            yield rule, met / len(rule.conditions) if rule.conditions else met + 1
