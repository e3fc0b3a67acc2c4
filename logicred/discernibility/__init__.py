"""The compiler: a table and a kind in, clauses out."""
