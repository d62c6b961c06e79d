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

  # The quick tests and the sample report, where the job above does not reach.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", targets: oldest }
          - { os: ubuntu-latest, python: "3.x", targets: newest }
          - { os: macos-latest, python: "3.11", targets: report quick }
          - { os: windows-latest, python: "3.11", targets: report quick }
    name: ${{ matrix.targets }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make PYTHON=python ${{ matrix.targets }}
