"""The built-in model behind an OpenAI-style endpoint on loopback. Prints its address."""

import base64
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import django


class Embeddings(BaseHTTPRequestHandler):
    # Kept-alive connections and no Nagle delay: the peers should wait for the model, not for this server.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        texts = [asked["input"]] if isinstance(asked["input"], str) else asked["input"]
        packed = asked.get("encoding_format") == "base64"
        data = [
            {"index": index, "embedding": base64.b64encode(vector.tobytes()).decode() if packed else vector.tolist()}
            for index, vector in enumerate(encoder.encode(texts, urgent=False))
        ]
        body = json.dumps({"object": "list", "model": asked["model"], "data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    django.setup()
    from contexts.search.embedding import current_encoder

    encoder = current_encoder() or sys.exit("The peers need a model, but ONESELF_EMBEDDING_MODEL is off.")
    encoder.prepare()
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.serve_forever()
