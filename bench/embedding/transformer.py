"""Runs one transformer in one engine for the Go tests: transformer.py ENGINE MODEL TEXTS.

Each line of input is a command, and gets a line of JSON. The first line of output says that the engine is ready.
"""

import json
import os
import sys
import time

engine, folder, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    texts = json.load(file)
cores = os.cpu_count()


def tokenizer():
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(os.path.join(folder, "tokenizer.json"))
    with open(os.path.join(folder, "sentence_bert_config.json"), encoding="utf-8") as config:
        loaded.enable_truncation(json.load(config)["max_seq_length"])
    loaded.no_padding()
    return loaded


def pytorch():
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(cores)
    model = SentenceTransformer(folder, device="cpu", model_kwargs={"dtype": torch.float32})
    return lambda batch: model.encode_document(batch, batch_size=4).tolist()


def onnx():
    from concurrent.futures import ThreadPoolExecutor

    import numpy
    import onnxruntime

    # A text for each core, without padding, as sindexer has it. The graph's output is the pooled vector.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(os.environ["BENCH_ONNX"], options)
    tokens, pool = tokenizer(), ThreadPoolExecutor(cores)

    def one(text):
        return session.run(None, {"input_ids": numpy.array([tokens.encode(text).ids])})[0][0].tolist()

    return lambda batch: list(pool.map(one, batch))


def llama():
    import urllib.request

    def embed(batch):
        body = json.dumps({"input": batch}).encode()
        request = urllib.request.Request(os.environ["BENCH_LLAMA_URL"] + "/v1/embeddings", body)
        with urllib.request.urlopen(request) as reply:
            return [row["embedding"] for row in json.load(reply)["data"]]

    return embed


def tokens_only():
    tokens = tokenizer()
    return lambda batch: [encoding.ids for encoding in tokens.encode_batch(batch)]


run = {"pytorch": pytorch, "onnx": onnx, "llama.cpp": llama, "tokens": tokens_only}[engine]()
print("{}", flush=True)
for command in sys.stdin:
    start = time.perf_counter()
    rows = run(texts if command.strip() == "all" else [command.strip()])
    print(json.dumps({"Seconds": time.perf_counter() - start, "Rows": rows}), flush=True)
