"""A chat-completions server on loopback that replays recorded answers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def replaying(answers):
    """Yields the base URL and the requests received. `answers` is by the last message; any other gets a 400."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            question = request["messages"][-1]["content"]
            known = question in answers
            reply = _completion(request, answers[question]) if known else {"error": {"message": "no such task"}}
            body = json.dumps(reply).encode()
            self.send_response(200 if known else 400)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()


def _completion(request, answer):
    # The token counts are invented.
    sent, written = len(json.dumps(request["messages"])) // 3, min(400, len(answer) // 3 + 1)
    return {
        "id": "replay",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written},
    }
