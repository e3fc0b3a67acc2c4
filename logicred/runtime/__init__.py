"""What every call shares: its time limit, its workers, and text for people."""
