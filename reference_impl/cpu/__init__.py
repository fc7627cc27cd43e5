"""Tuned CPU kernels for large inputs. Every module here but `threads` imports Numba."""
