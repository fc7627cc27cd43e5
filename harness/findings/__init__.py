"""From a failing case to a finding: reduce it, state its trigger, write its script."""
