"""Answers for noisy data that need no threshold: the trade-off, bireducts and stability."""
