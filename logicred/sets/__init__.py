"""Sets of attributes and families of them, as bits."""
