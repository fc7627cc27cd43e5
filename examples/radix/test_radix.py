def test_radix(tiebreak):
    """The kernel keeps its CONTRACT."""
    tiebreak("kernel.py")
