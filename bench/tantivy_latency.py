"""Indexes the passages of a file, one a line, and then answers each line of standard input with the seconds that
Tantivy took to find its top 10, less the cost of a call from Python, and their line numbers from 0."""

import statistics
import sys
import tempfile
import time

import tantivy

builder = tantivy.SchemaBuilder()
builder.add_text_field("text", tokenizer_name="whitespace", index_option="freq")
builder.add_unsigned_field("line", stored=True)
schema = builder.build()

with tempfile.TemporaryDirectory() as folder, open(sys.argv[1]) as passages:
    index = tantivy.Index(schema, path=folder)
    writer = index.writer(heap_size=2_000_000_000, num_threads=1)  # one segment, which is its best case
    for line, text in enumerate(passages):
        document = tantivy.Document(text=text)
        document.add_unsigned("line", line)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def timed(query):
        start = time.perf_counter()
        result = searcher.search(query, 10, count=False)
        return time.perf_counter() - start, result

    nothing = tantivy.Query.empty_query()
    overhead = statistics.median(timed(nothing)[0] for _ in range(1000))
    for request in sys.stdin:
        terms = [tantivy.Query.term_query(schema, "text", term, "freq") for term in request.split()]
        seconds, result = timed(tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms]))
        print(seconds - overhead, *(searcher.doc(address)["line"][0] for _, address in result.hits), flush=True)
