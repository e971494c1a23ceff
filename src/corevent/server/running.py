"""Listening, until a signal says to stop."""

import signal
import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn

from corevent.errors import CoreventError, warn
from corevent.extractor import Extractor
from corevent.server.app import create_app
from corevent.server.settings import Limits


def serve(
    extractor: Extractor,
    host: str,
    port: int,
    limits: Limits,
    token: str | None,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish the requests in hand. `on_ready` is given the address."""
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if token is None and not ip_address(address).is_loopback:
            warn(f"anyone who can reach {host} can use this server. Set COREVENT_TOKEN to require a token.")

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                if self.started:
                    on_ready(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")

        # uvicorn raises a signal again once it has stopped, and stopping when asked is no failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        app = create_app(extractor, limits, token)
        server = Server(uvicorn.Config(app, log_level="warning", lifespan="on", server_header=False))
        server.run([listener])
        if not server.started:
            raise CoreventError("the workers did not start. If memory ran out, use fewer --workers.")


def listen(host: str, port: int) -> socket.socket:
    """Open the port before any worker starts, so that a mistake is told at once."""
    if not host.strip():  # To the system, that would mean every address.
        raise CoreventError("--host is empty. Give an address, such as 127.0.0.1.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise CoreventError(
            f"cannot listen on {host}, port {port}: {reason}. Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
