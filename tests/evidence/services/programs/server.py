"""The same service as server.go, with a thread for each connection."""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

cached, size, wait_ms = map(int, sys.argv[1:])


def rows(count):
    return [{"id": i, "name": f"name{i}", "tags": ["a", str(i)]} for i in range(count)]


cache = rows(cached)


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        text = json.dumps(rows(size))
        time.sleep(wait_ms / 1000)
        body = str(len(json.loads(text)) + len(cache)).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


ThreadingHTTPServer.request_queue_size = 512
ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()
