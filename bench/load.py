"""A server to measure, and a client light enough to share its cores."""

import re
import selectors
import socket
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rounds import ENVIRONMENT

LENGTH = re.compile(rb"content-length: (\d+)")
PATIENCE_S = 60


@dataclass
class Exchange:
    """A whole HTTP request, and the body of its right answer."""

    request: bytes
    expected: bytes


@dataclass
class Server:
    pid: int
    port: int

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


@contextmanager
def serving(program: str) -> Iterator[Server]:
    # A request on a connection that is just being closed as idle would count as lost.
    command = [program, "serve", "--port", "0", "--client-timeout", "600"]
    command.append("--no-shortcut")
    environment = ENVIRONMENT.copy()
    environment.pop("CLAIMSIFT_TOKEN", None)
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as process:
        try:
            yield Server(process.pid, int(process.stderr.readline().split(b":")[-1]))
        finally:
            process.kill()


class Client:
    """Keeps connections open, and counts answers as right, refused, wrong or lost."""

    def __init__(self, server: Server) -> None:
        self.address = ("127.0.0.1", server.port)
        self.selector = selectors.DefaultSelector()
        self.idle: list[socket.socket] = []
        self.awaited: dict[socket.socket, tuple[Exchange, bytearray]] = {}
        self.counts: Counter[str] = Counter()

    def send(self, exchange: Exchange) -> None:
        connection = self.idle.pop() if self.idle else self.connect()
        connection.sendall(exchange.request)
        self.awaited[connection] = (exchange, bytearray())

    def connect(self) -> socket.socket:
        connection = socket.create_connection(self.address)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.selector.register(connection, selectors.EVENT_READ)
        return connection

    def receive(self, seconds: float) -> bool:
        """Takes what has come, or else waits so long. False if nothing came."""
        ready = self.selector.select(seconds)
        for key, _ in ready:
            self.read(key.fileobj)
        return bool(ready)

    def wait_until_fewer_than(self, count: int) -> None:
        """After a long silence, the requests that still wait count as lost."""
        while len(self.awaited) >= count:
            if not self.receive(PATIENCE_S):
                for connection in list(self.awaited):
                    self.forget(connection)

    def read(self, connection: socket.socket) -> None:
        try:
            data = connection.recv(1 << 16)
        except ConnectionResetError:
            data = b""
        if not data:
            self.forget(connection)
            return
        exchange, received = self.awaited[connection]
        received += data
        head, end_of_head, body = received.partition(b"\r\n\r\n")
        if not end_of_head or len(body) < int(LENGTH.search(head)[1]):
            return
        is_refused = head.startswith(b"HTTP/1.1 429")
        is_right = body == exchange.expected
        self.counts["refused" if is_refused else "right" if is_right else "wrong"] += 1
        del self.awaited[connection]
        self.idle.append(connection)
        if b"connection: close" in head:
            self.forget(connection)

    def forget(self, connection: socket.socket) -> None:
        if self.awaited.pop(connection, None):
            self.counts["lost"] += 1
        else:
            self.idle.remove(connection)
        self.selector.unregister(connection)
        connection.close()
