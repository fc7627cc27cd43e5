"""Other releases of a framework: building their environments, listing them, and bisecting."""
