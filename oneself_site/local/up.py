"""`oneself up`: starts every part of an instance, restarts any that dies, and stops them all on Ctrl-C."""

import argparse
import contextlib
import errno
import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from oneself_site.local import StartupError
from oneself_site.local.instance import claimed, embedded_services, ensure_secret_key
from oneself_site.local.layout import Layout, data_dir
from oneself_site.local.processes import Child

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
RESTART_PAUSE_SECONDS = 5
GRACE_SECONDS = 6


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="oneself up", description="Runs all of OneSelf until Ctrl-C.")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
    options = parser.parse_args(arguments)
    _interrupt_on_signals()
    try:
        _run(Layout(data_dir()), host=options.host, port=options.port)
    except KeyboardInterrupt:
        _say("OneSelf has stopped.")


def _run(layout: Layout, *, host: str, port: int) -> None:
    with claimed(layout), _listen(host, port) as listener:
        origin = os.environ.get("ONESELF_ORIGIN") or _origin_of(listener)
        layout.origin.write_text(origin)
        ensure_secret_key(layout)
        _say(f"Starting OneSelf, with its data in {layout.root}")
        with embedded_services(layout) as services, _stopped_together() as children:
            migration = _command(layout, "Migration", "migrate", "--no-input", "--skip-checks", "--verbosity=0")
            children.append(migration)
            migration.start()
            if migration.process.wait():
                raise StartupError("OneSelf did not start, for the reason above.")
            migration.stop()

            children[:] = web, *background = _application(layout, listener)
            web.start()
            web.wait_until(lambda: _answers(listener))
            for child in background:
                child.start()
            _say(f"OneSelf is running at {origin} (Ctrl-C stops it)")
            if host in EVERY_ADDRESS and not os.environ.get("ONESELF_ORIGIN"):
                _say("For other computers to use it, set ONESELF_ORIGIN to the address that they will type.")
            _keep_running([*services, *children])


def _listen(host: str, port: int) -> socket.socket:
    """Binds the port first, so that a busy port fails at once, and keeps it while the web process restarts."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OverflowError:
        raise StartupError("--port must be between 0 and 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"Port {port} is already in use. Choose another with --port.") from None
        raise StartupError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from None


def _origin_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    # Browsers offer passkeys to the name `localhost`, but not to an address.
    if host in EVERY_ADDRESS or host in EVERY_ADDRESS.values():
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _application(layout: Layout, listener: socket.socket) -> list[Child]:
    descriptor = listener.fileno()
    return [
        _command(layout, "Web server", "serve", f"--fd={descriptor}", pass_fds=[descriptor]),
        _command(layout, "Worker", "worker", "default", "--threads=2", "--with-scheduler"),
        _command(layout, "Embedding worker", "worker", "embedding"),
        _command(layout, "Bulk worker", "worker", "bulk", "--threads=2"),
    ]


def _command(layout: Layout, name: str, *arguments: str, **popen_options: Any) -> Child:
    environment = {"ONESELF_LOG_LEVEL": "WARNING", **os.environ}
    checkout = Path(__file__).parents[2]
    if (checkout / "manage.py").exists():
        environment["PYTHONPATH"] = str(checkout)
    return Child(
        name=name,
        # Without -P, a folder named `accounts` in the current directory would be imported as ours.
        command=[sys.executable, "-P", "-m", "oneself_site", *arguments],
        pid_folder=layout.run,
        environment=environment,
        # Logs go to standard error. Celery prints only chatter to standard output.
        popen_options={"stdout": subprocess.DEVNULL, **popen_options},
    )


def _answers(listener: socket.socket) -> bool:
    host, port, *_ = listener.getsockname()
    probe = http.client.HTTPConnection(EVERY_ADDRESS.get(host, host), port, timeout=1)
    with contextlib.closing(probe):
        try:
            probe.request("GET", "/healthz", headers={"Host": "localhost"})
            return probe.getresponse().status < 500
        except (OSError, http.client.HTTPException):
            return False


def _keep_running(children: list[Child]) -> NoReturn:
    restarted_at: dict[str, float] = {}
    while True:
        time.sleep(0.5)
        for child in children:
            rested = time.monotonic() - restarted_at.get(child.name, 0) > RESTART_PAUSE_SECONDS
            if rested and not child.running:
                _say(f"{child.name} stopped with status {child.process.returncode}. Starting it again.")
                restarted_at[child.name] = time.monotonic()
                child.start()


@contextlib.contextmanager
def _stopped_together() -> Iterator[list[Child]]:
    children: list[Child] = []
    try:
        yield children
    finally:
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            child.wait_or_kill(seconds=max(0, deadline - time.monotonic()))


def _interrupt_on_signals() -> None:
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signals.append(signal.SIGHUP)

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A second Ctrl-C would cut the orderly stop short.
        for each in signals:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for each in signals:
        signal.signal(each, interrupt)


def _say(text: str) -> None:
    print(text, flush=True)  # noqa: T201
