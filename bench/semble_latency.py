"""Times Semble's library calls. Reads {root, model, queries, passes} as JSON and prints milliseconds as JSON.

Importing Semble and loading its model are not timed. An empty model stands for Semble's default.
"""

import json
import sys
import time

from semble import SembleIndex
from semble.index.dense import load_model


def timed(call, *args, **options):
    start = time.perf_counter()
    result = call(*args, **options)
    return result, (time.perf_counter() - start) * 1000


def main() -> None:
    request = json.load(sys.stdin)
    _, model = load_model(request["model"] or None)
    index, building = timed(SembleIndex.from_path, request["root"], model_path=model)
    searches = [timed(index.search, query, top_k=10)[1] for query in request["queries"] * request["passes"]]
    json.dump({"builds": [building], "searches": searches}, sys.stdout)


if __name__ == "__main__":
    main()
