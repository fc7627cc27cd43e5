# Each step's work is a session in noxfile.py. See docs/workflow.md.
name: nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly # two at once would race for the history branch

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 200
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: ./install --all
        timeout-minutes: 30
      - name: Run the shard
        # The id of the workflow run is the seed: new each night, and the same in a re-run.
        run: .venv/bin/nox -s nightly_shard -- "$SHARD" "$GITHUB_RUN_ID"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        timeout-minutes: 160 # before the job's own, so that what was finished is uploaded
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: build/nightly/shards
          overwrite: true
          retention-days: 7

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # the history branch
    outputs:
      site: ${{ steps.pages.outcome == 'success' && format('site-{0}', github.run_attempt) || '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install tiebreak, without the frameworks
        run: python -m venv .venv && .venv/bin/pip install --quiet --editable . nox
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: build/nightly/shards
      - name: Merge the shards
        id: merge
        run: .venv/bin/nox -s nightly_merge
      - uses: actions/upload-artifact@v7
        with:
          name: run
          path: build/nightly/run
          overwrite: true
      - name: Keep history
        if: ${{ !cancelled() && steps.merge.outcome == 'success' }}
        run: .venv/bin/nox -s nightly_history -- origin
      - name: Build the site and the job summary
        id: site
        if: ${{ !cancelled() && steps.merge.outcome == 'success' }}
        run: .venv/bin/nox -s nightly_site
      - uses: actions/upload-pages-artifact@v5
        id: pages
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          name: site-${{ github.run_attempt }}
          path: build/nightly/site
      - name: Fail on news
        if: ${{ !cancelled() && steps.merge.outcome == 'success' }}
        run: .venv/bin/nox -s nightly_verdict

  publish:
    needs: report
    if: ${{ !cancelled() && needs.report.outputs.site != '' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy
        with:
          artifact_name: ${{ needs.report.outputs.site }}
