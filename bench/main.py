"""Times Lifeboat, and prints the results as Markdown. docs/performance.md explains them."""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

import against_peers
import contestants
import deployments
import floors
import purge
import scale
from match import Rules

SUITES = ["floors", "peers", "deployments", "scale", "shapes", "purge"]
# For a minute after many files were deleted, ext4 without a journal is slower to create one.
SETTLE_SECONDS = 65


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    add = parser.add_argument
    add("--suite", action="append", choices=SUITES, help="default: all of them")
    add("--only", default="", metavar="REGEX", help="only the work whose name matches")
    add("--seconds", type=float, default=1, help="of each turn (default 1)")
    add("--rounds", type=int, default=3, help="that count, after one that warms up (default 3)")
    add(
        "--tables",
        type=int,
        default=1_000_000,
        help="tables, or files to purge (default 1,000,000)",
    )
    add("--chart", type=Path, metavar="FILE", help="draw the headline results as SVG")
    add(
        "--url",
        action="append",
        default=[],
        help="a running catalog to take the place of the peers. It is written to: use a scratch "
        "one. Its bearer token comes from the variable BENCH_TOKEN",
    )
    add("--warehouse", help="to ask that catalog for")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    suites = arguments.suite or (["peers"] if arguments.url else SUITES)
    rules = Rules(arguments.seconds, arguments.rounds, arguments.only)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    token = os.environ.get("BENCH_TOKEN")
    others = [contestants.by_url(url, url, arguments.warehouse, token) for url in arguments.url]

    for suite in suites:
        if suite != suites[0]:
            os.sync()
            time.sleep(SETTLE_SECONDS)
        with tempfile.TemporaryDirectory(prefix="lifeboat-bench-") as scratch:

            def folder(scratch: str = scratch) -> Path:
                return Path(tempfile.mkdtemp(dir=scratch))

            match suite:
                case "floors":
                    floors.measure(rules, folder)
                case "peers":
                    against_peers.compare(rules, folder, others, arguments.chart)
                case "deployments":
                    deployments.compare(rules, folder)
                case "scale":
                    scale.grow(rules, folder, arguments.tables)
                case "shapes":
                    scale.shapes(rules, folder, arguments.tables // 10)
                case "purge":
                    purge.compare(rules, folder, arguments.tables)

    print("\nRight answers a second: the median, ± half the range, and the p99 in brackets.")
    print("† The load generator was above 95% of its core.\n")
    for where, problem in rules.notes.items():
        print(f"- {where}: {problem}")


if __name__ == "__main__":
    main()
