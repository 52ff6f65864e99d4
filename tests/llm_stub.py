"""A stub of an OpenAI-compatible server. It shows how faults are met, and nothing about real models."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-made-up-for-this-test"
HANG = object()


class Stub(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn: a title, a status, raw bytes, both of those, or nothing.

    Then its `answer` replies.
    """

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**body, "key": self.headers["Authorization"], "headers": self.headers})
        request = body["messages"][-1]["content"]
        reply = self.server.replies.pop(0) if self.server.replies else self.server.answer(request)
        if reply is HANG:
            self.server.is_over.wait(10)
            return
        status, reply = reply if isinstance(reply, tuple) else (reply if isinstance(reply, int) else 200, reply)
        self.send_response(status)
        self.send_header("Location", self.server.location)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        error = {"error": {"message": self.headers["Authorization"], "param": "max_tokens"}}
        content = error if isinstance(reply, int) else {"choices": [{"message": {"content": reply}}]}
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(content).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Stub) as stub:
        stub.requests, stub.replies, stub.is_over = [], [], threading.Event()
        stub.answer = lambda _: f"Title {len(stub.requests)}"
        stub.url = stub.location = f"http://127.0.0.1:{stub.server_port}/v1"
        threading.Thread(target=stub.serve_forever, args=(0.01,)).start()
        yield stub
        stub.is_over.set()
        stub.shutdown()
