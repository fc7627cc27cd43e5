# Tests your kernel each night, and fails only on news. Save it as .github/workflows/nightly.yml.
# Once, on your own machine:
#   tiebreak run -t ./kernel.py --profile nightly --out first
#   tiebreak accept first --baseline baseline.toml    # and commit that file
name: nightly

on:
  schedule:
    - cron: "41 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  TIEBREAK: git+https://github.com/OWNER/tiebreak@COMMIT # where you cloned it from

jobs:
  tiebreak:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "$TIEBREAK" # then install or build what your kernel needs
      - run: tiebreak run -t ./kernel.py --profile nightly --baseline baseline.toml --out night/run
      - if: ${{ !cancelled() }}
        run: |
          tiebreak report night/run --out night/site
          cat night/site/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: night
          path: night
