import socket
from typing import Any

import uvicorn
from django.core.management.base import CommandParser

from oneself_site.management.processes import ProcessCommand

KEEP_ALIVE_SECONDS = 620


class Command(ProcessCommand):
    help = "Runs one web process and nothing else. `up` runs everything."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--fd", type=int, help="serve on this inherited listening socket instead")

    def handle(self, *, host: str, port: int, fd: int | None, **options: Any) -> None:
        config = uvicorn.Config(
            "oneself_site.asgi:application",
            host=host,
            port=port,
            log_config=None,
            # Our ASGI middleware logs requests and reads proxy headers itself.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            # Longer than a proxy keeps an idle connection (Caddy: 2 minutes), or it may send a request as we close.
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=5,
        )
        # Uvicorn's own `fd` option takes every socket for a Unix one, and loses the client's address.
        uvicorn.Server(config).run(sockets=None if fd is None else [socket.socket(fileno=fd)])
