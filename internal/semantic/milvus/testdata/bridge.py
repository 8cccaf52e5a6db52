"""Serves Milvus Lite, which speaks only gRPC, over the part of REST v2 that the tests use.

    pip install milvus-lite==2.5.1 'pymilvus<2.6' 'setuptools<80'
    python bridge.py 19530

The bridge listens on loopback, and the engine on a socket file. Names, schemas, rows, filters and limits pass through
unchanged, so the engine judges them. The data is gone when the bridge ends.
"""

import json
import logging
import signal
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, HTTPServer

from pymilvus import MilvusClient, MilvusException

DEFAULT_LIMIT = 100
BAD_PARAMETER = 1100


def answer(client, route, request):
    name = request.get("collectionName")
    match route:
        case "collections/list":
            return client.list_collections()
        case "collections/create":
            client.create_collection(
                name, request["dimension"], request["primaryFieldName"],
                vector_field_name=request["vectorFieldName"], metric_type=request["metricType"],
                consistency_level=request["params"]["consistencyLevel"])
        case "collections/drop":
            client.drop_collection(name)
        case "entities/upsert":
            client.upsert(name, request["data"])
        case "entities/delete":
            client.delete(name, filter=request["filter"])
        case "entities/query":
            limit = request.get("limit", DEFAULT_LIMIT)
            paging = {"limit": limit} if limit else {}
            return list(client.query(name, request["filter"], request["outputFields"], **paging))
        case "entities/search":
            hits, = client.search(
                name, request["data"], limit=request["limit"],
                anns_field=request["annsField"], output_fields=request["outputFields"])
            return [{"distance": hit["distance"], **hit["entity"]} for hit in hits]
        case _:
            raise MilvusException(BAD_PARAMETER, f"the bridge has no route {route}")
    return {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            reply = {"code": 0, "data": answer(self.server.client, self.path.removeprefix("/v2/vectordb/"), request)}
        except MilvusException as failure:
            reply = {"code": int(failure.code), "message": failure.message}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply, default=float).encode())


if __name__ == "__main__":
    logging.disable()  # pymilvus logs each failure that a test provokes
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as folder, HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler) as server:
        server.client = MilvusClient(f"{folder}/test.db")
        server.serve_forever()
