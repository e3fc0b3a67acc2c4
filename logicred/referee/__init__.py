"""Verdicts on what others claim, and baseline heuristics to set beside them."""
