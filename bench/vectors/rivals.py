"""Runs one rival for the Go benchmark: rivals.py ENGINE ROWS.fvecs QUERIES.fvecs K THREADS

Builds the index and prints what that cost. Then, for each effort on standard input, answers all queries in one
batch call and prints the cost and the ids. Each reply is a line of JSON.
"""

import json
import sys
import time

import numpy as np

# The same graph parameters as the hnsw package's.
LINKS = 16
BUILD_EFFORT = 128


class Hnswlib:
    def __init__(self, dimensions, k, threads):
        import hnswlib

        self.index, self.k, self.threads = hnswlib.Index("cosine", dimensions), k, threads

    def build(self, rows):
        self.index.init_index(len(rows), M=LINKS, ef_construction=BUILD_EFFORT)
        self.index.add_items(rows, num_threads=self.threads)

    def size(self):
        return self.index.index_file_size()

    def search(self, queries, effort):
        self.index.set_ef(effort)
        return self.index.knn_query(queries, self.k, num_threads=self.threads)[0]


class USearch:
    def __init__(self, dimensions, k, threads):
        from usearch.index import Index

        self.index = Index(ndim=dimensions, metric="cos", dtype="i8", connectivity=LINKS, expansion_add=BUILD_EFFORT)
        self.k, self.threads = k, threads

    def build(self, rows):
        self.index.add(np.arange(len(rows)), rows, threads=self.threads)

    def size(self):
        return self.index.serialized_length

    def search(self, queries, effort):
        self.index.expansion_search = effort
        return self.index.search(queries, self.k, threads=self.threads).keys


class Exact:
    """The true neighbours, by float32 cosine."""

    def __init__(self, _dimensions, k, _threads):
        self.k = k

    def build(self, rows):
        self.rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def size(self):
        return self.rows.nbytes

    def search(self, queries, _effort):
        blocks = np.array_split(queries, 10)
        return np.concatenate([np.argpartition(b @ self.rows.T, -self.k)[:, -self.k :].copy() for b in blocks])


def read_fvecs(path):
    words = np.fromfile(path, "<f4")
    return np.ascontiguousarray(words.reshape(-1, 1 + words.view("<i4")[0])[:, 1:])


def timed(call, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = call(*arguments)
    return result, {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}


def main(name, rows_path, queries_path, k, threads):
    rows, queries = read_fvecs(rows_path), read_fvecs(queries_path)
    engine = {"hnswlib": Hnswlib, "usearch": USearch, "exact": Exact}[name](rows.shape[1], int(k), int(threads))
    _, cost = timed(engine.build, rows)
    print(json.dumps({**cost, "bytes": engine.size()}), flush=True)
    for effort in sys.stdin:
        ids, cost = timed(engine.search, queries, int(effort))
        print(json.dumps({**cost, "ids": ids.tolist()}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
