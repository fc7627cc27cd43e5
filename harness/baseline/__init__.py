"""Baselines: the findings that a project has accepted, and the calls that worked then."""
