"""Kinds of reduct: what a set of attributes must keep."""
