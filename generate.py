"""Solve every problem in the input and write the site: python generate.py < input.txt"""

from solvers.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
