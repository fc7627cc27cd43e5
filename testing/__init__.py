"""tiebreak from Python and pytest."""
