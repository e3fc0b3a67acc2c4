"""A small table's reducts, derived step by step as in a textbook."""
