"""Certificates that a reviewer checks from the cells to the claim, with `check.py` alone."""
