"""Starts and stops child processes, and cleans up those of a parent that was killed."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from oneself_site.local import StartupError

PR_SET_PDEATHSIG = 1
POLL_SECONDS = 0.02


@dataclass
class Child:
    """A program in a session of its own: Ctrl-C reaches only the parent, who stops things in order."""

    name: str
    command: Sequence[str | Path]
    pid_folder: Path
    log: Path | None = None
    environment: Mapping[str, str] | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    popen_options: Mapping[str, Any] = field(default_factory=dict)
    process: subprocess.Popen[bytes] = field(init=False)

    @property
    def running(self) -> bool:
        return hasattr(self, "process") and self.process.poll() is None

    def start(self) -> None:
        with self.log.open("ab") if self.log else contextlib.nullcontext() as output:
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                start_new_session=True,
                preexec_fn=_signal_when_orphaned(self.stop_signal),
                **{"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, **self.popen_options},
            )
        born = psutil.Process(self.process.pid).create_time()
        self._pid_file.write_text(f"{self.process.pid} {born} {self.stop_signal.value}")

    def wait_until(self, ready: Callable[[], bool], *, seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if not self.running:
                raise StartupError(f"{self.name} stopped while starting.{self._last_words()}")
            if time.monotonic() > deadline:
                raise StartupError(f"{self.name} was not ready after {seconds:.0f} s.{self._last_words()}")
            time.sleep(POLL_SECONDS)

    def ask_to_stop(self) -> None:
        if self.running:
            self.process.send_signal(self.stop_signal)

    def stop(self, *, seconds: float = 10) -> None:
        self.ask_to_stop()
        self.wait_or_kill(seconds=seconds)

    def wait_or_kill(self, *, seconds: float) -> None:
        if not hasattr(self, "process"):
            return
        try:
            self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            _kill_group(self.process.pid)
            self.process.wait()
        self._pid_file.unlink(missing_ok=True)

    def kill(self) -> None:
        self.wait_or_kill(seconds=0)

    @property
    def _pid_file(self) -> Path:
        return self.pid_folder / f"{self.name}.pid"

    def _last_words(self) -> str:
        if self.log is None:
            return " Its last words are above."
        lines = self.log.read_text(errors="replace").splitlines()[-25:]
        return f" The end of {self.log}:\n" + "\n".join(lines)


def end_leftovers(pid_folder: Path) -> None:
    """Ends the children of a parent that was killed. The start time tells them from a reused process id."""
    for pid_file in pid_folder.glob("*.pid"):
        with contextlib.suppress(ValueError, psutil.Error):
            pid, born, stop_signal = pid_file.read_text().split()
            process = psutil.Process(int(pid))
            if abs(process.create_time() - float(born)) < 1:
                _end(process, int(stop_signal))
        pid_file.unlink()


def _end(process: psutil.Process, stop_signal: int) -> None:
    process.send_signal(stop_signal)
    deadline = time.monotonic() + 5
    # A zombie counts as stopped: in a container without an init process, nothing reaps it.
    while process.status() != psutil.STATUS_ZOMBIE:
        if time.monotonic() > deadline:
            _kill_group(process.pid)
            return
        time.sleep(POLL_SECONDS)


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def _signal_when_orphaned(stop_signal: signal.Signals) -> Callable[[], object] | None:
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, stop_signal.value)
