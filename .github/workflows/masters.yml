# Proves the lessons and problem sets that you keep in masters/. See docs/authoring.md.
name: Masters

on:
  push:
    paths: ["masters/**"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Build and validate
        run: |
          # A module beside a master is not itself one.
          mapfile -t masters < <(grep -ls heldout_grader.authoring masters/*.py masters/*.ipynb)
          [ "${#masters[@]}" -gt 0 ] || { echo "::error::masters/ holds no master."; exit 1; }
          python start.py build "${masters[@]}"
          python start.py validate "${masters[@]}" --seeds 5
