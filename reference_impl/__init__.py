"""What each ordering op means."""
