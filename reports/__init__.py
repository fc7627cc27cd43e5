"""pandas tables of a stored run, and their renderings."""
