"""Numbers into categories."""
