"""Print the figures as a Markdown table: python -m tests.benchmarks [GROUP...]."""

import importlib
import sys

for group in sys.argv[1:] or ("window", "layout", "search", "endurance"):
    print(f"\n| {group.capitalize()} | Result | Target |\n| --- | --- | --- |")
    for row in importlib.import_module(f"tests.benchmarks.{group}").measure():
        print(f"| {' | '.join(row)} |", flush=True)
