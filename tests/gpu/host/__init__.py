"""Test-only machinery that runs CUDA kernels on the host."""
