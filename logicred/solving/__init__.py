"""From a criterion to a result: the plan, its driver, and the public functions on top."""
