"""A model on loopback that speaks Anthropic's, OpenAI's and Google's streaming APIs, and records each request.

It answers "OK". If `statement` is set, it first calls the `remember` tool that the client offers, once.
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.statement = [], None

    def answer(self, path, request):
        events = next((events for route, events in _APIS.items() if route in path), None)
        if events is None:
            return None
        # Requests without tools are the client's own errands, such as naming the session.
        if not request.get("tools"):
            return events(None, None)
        self.requests.append(request)
        tool = next((tool for tool in offered_tools(request) if tool["name"].endswith("remember")), None)
        if self.statement is None or tool is None:
            return events(None, None)
        statement, self.statement = self.statement, None
        return events(tool, {"statement": statement})


def offered_tools(request):
    """Each as `name`, with Codex's `namespace` if it has one."""
    for tool in request["tools"]:
        if tool.get("type") == "namespace":
            yield from ({"namespace": tool["name"], "name": inner["name"]} for inner in tool["tools"])
        else:
            yield from ({"name": inner.get("name", "")} for inner in tool.get("functionDeclarations", [tool]))


@contextmanager
def mock_model():
    with MockModel() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        events = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if events is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *arguments):
        pass


def _anthropic(tool, arguments):
    if tool:
        block = {"type": "tool_use", "id": "toolu_1", "input": {}, **tool}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "OK"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if tool else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(tool, arguments):
    if tool:
        item = {"type": "function_call", "call_id": "call_1", "arguments": json.dumps(arguments), **tool}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "OK"}]}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def _google(tool, arguments):
    part = {"functionCall": {"args": arguments, **tool}} if tool else {"text": "OK"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"/v1/messages": _anthropic, "/v1/responses": _openai, ":streamGenerateContent": _google}
