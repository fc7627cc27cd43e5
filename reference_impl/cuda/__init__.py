"""The ops on CuPy arrays. Nothing here imports CuPy: whoever holds such an array already has."""
