"""The server's limits."""

from dataclasses import dataclass

from corevent.options import Options, option


@dataclass(frozen=True, kw_only=True)
class Limits(Options):
    """How much the server takes on. Together they bound its memory."""

    workers: int | None = option(
        None, "Requests worked on at once, a process each. Default: one a core.", least=1
    )
    queue: int = option(64, "The most requests that wait for a worker. More get 503.", least=0)
    max_body_bytes: int = option(5_000_000, "The largest request. A larger one gets 413.", least=1)
    upload_seconds: float = option(
        60, "How long a request may take to arrive. A slower one gets 408.", least=0.1
    )
