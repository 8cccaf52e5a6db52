"""Times Semble's library search. Reads {root, queries, passes} as JSON and prints each call's milliseconds."""

import json
import sys
import time

from semble import SembleIndex


def main() -> None:
    request = json.load(sys.stdin)
    index = SembleIndex.from_path(request["root"])
    milliseconds = []
    for query in request["queries"] * request["passes"]:
        start = time.perf_counter()
        index.search(query, top_k=10)
        milliseconds.append((time.perf_counter() - start) * 1000)
    json.dump(milliseconds, sys.stdout)


if __name__ == "__main__":
    main()
