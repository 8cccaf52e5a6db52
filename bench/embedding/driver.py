"""Runs model2vec on the model in a folder and a file of texts in JSON, and answers one command per line of input.

"time" embeds all texts and prints the seconds taken; "dump" prints each text's tokens and vector on a line.
"""

import json
import sys
import time

from model2vec import StaticModel


def main() -> None:
    model = StaticModel.from_pretrained(sys.argv[1])
    with open(sys.argv[2], encoding="utf-8") as file:
        texts = json.load(file)
    for command in sys.stdin:
        if command.strip() == "time":
            start = time.perf_counter()
            model.encode(texts)
            print(time.perf_counter() - start)
        else:
            for tokens, vector in zip(model.tokenize(texts), model.encode(texts)):
                print(json.dumps({"tokens": tokens, "vector": vector.tolist(), "half": vector.itemsize == 2}))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
