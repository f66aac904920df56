"""Runs a command in a network namespace of its own, where it can reach only the loopback ports that it is given.

Run as a script, this file is the part inside. It listens on each port, passes those sockets out, and runs the command.
"""

import asyncio
import fcntl
import socket
import struct
import subprocess
import sys
import threading
from contextlib import AsyncExitStack, closing, suppress

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
# With its own process ids too, so that whatever the command leaves running ends with it.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]


def run_offline(command, *, ports, **options):
    outside, inside = socket.socketpair()
    script = [sys.executable, "-I", __file__, str(inside.fileno()), ",".join(map(str, ports))]
    relay = threading.Thread(target=asyncio.run, args=[_relay(outside, ports)])
    relay.start()
    try:
        with inside:
            return subprocess.run([*UNSHARE, *script, *command], pass_fds=[inside.fileno()], timeout=180, **options)
    finally:
        relay.join()


async def _relay(channel, ports):
    """Joins each connection made inside to the same port outside, until the command ends and the channel closes."""
    with channel:
        _, descriptors, _, _ = socket.recv_fds(channel, 1, len(ports))
        async with AsyncExitStack() as servers:
            for descriptor in descriptors:
                await servers.enter_async_context(
                    await asyncio.start_server(_connect, sock=socket.socket(fileno=descriptor))
                )
            await asyncio.to_thread(channel.recv, 1)


async def _connect(reader, writer):
    with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
        far_reader, far_writer = await asyncio.open_connection(*writer.get_extra_info("sockname"))
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _copy(reader, writer):
    with closing(writer):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


def _inside(descriptor, ports, *command):
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in ports.split(",")]
    with socket.socket(fileno=int(descriptor)) as channel:
        socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
        return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(_inside(*sys.argv[1:]))
