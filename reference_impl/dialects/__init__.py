"""Other systems' ordering ops."""
