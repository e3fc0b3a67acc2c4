"""Files in and out. A reader turns one format into a `Grid` of text; the rest is shared."""
