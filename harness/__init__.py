"""Plan, execute, judge, reduce and store."""
