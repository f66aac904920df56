"""The person's side of consent in a real browser, and the listener that a desktop client opens for the answer."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class _Callback(BaseHTTPRequestHandler):
    def do_GET(self):
        if answer := dict(parse_qsl(urlsplit(self.path).query)):
            self.server.answers.append(answer)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"You can close this page.")


@contextmanager
def listening(handler=_Callback, *, tls=None):
    """A server on loopback. With the default handler, `.answers` holds what reached `.callback`."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.answers, server.callback = [], f"http://127.0.0.1:{server.server_port}/callback"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def approve(page, listener, url=None):
    """Gives the answer as the listener got it."""
    if url:
        page.goto(url)
    page.get_by_role("button", name="Approve").click()
    page.wait_for_url(f"{listener.callback}?*")
    return listener.answers[-1]


def revoke_only_connection(page):
    page.goto("/app/connections/")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    page.get_by_text("Its next call will be refused").wait_for()
