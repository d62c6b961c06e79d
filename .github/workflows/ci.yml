name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-report:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.txt
      - name: Keep the compiled code and the tables
        uses: actions/cache@v5
        with:
          path: ~/.cache/pathfolio
          key: pathfolio-${{ runner.os }}-${{ hashFiles('solvers/**/*.py', 'requirements.txt') }}
      - run: bash .ci/run
      - name: Generate the site
        run: .venv/bin/python generate.py --summary "$GITHUB_STEP_SUMMARY" < input.txt
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: site
          path: out/
