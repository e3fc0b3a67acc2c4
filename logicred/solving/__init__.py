"""From a criterion to a result: the choice of route, and the public functions on top."""
