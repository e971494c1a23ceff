"""A saved encoder, on onnxruntime."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, redirect_stdout

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from corevent.errors import CoreventError
from corevent.systems.neural.gpu import without_int8
from corevent.systems.neural.windows import Window

Floats = NDArray[np.float32]

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Encoder:
    """Reads each window on its own.

    int8 arithmetic takes its scale from all that it is given at once. A window alone is therefore
    what makes a document's output independent of its batch, and it leaves nothing to pad.
    """

    def __init__(self, graph: bytes, device: str = "cpu") -> None:
        provider = _PROVIDERS[device]
        no_gpu = CoreventError(
            "onnxruntime has no working GPU provider here. Install onnxruntime-gpu in place of onnxruntime, "
            "with CUDA, or leave the device at cpu."
        )
        if provider not in onnxruntime.get_available_providers():
            raise no_gpu
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        on_cpu = device == "cpu"
        # onnxruntime tells of a provider's failure on standard output, where the results go.
        with nullcontext() if on_cpu else redirect_stdout(sys.stderr):
            self._session = onnxruntime.InferenceSession(
                graph if on_cpu else without_int8(graph), options, providers=[provider]
            )
        self._session.disable_fallback()
        if provider not in self._session.get_providers():
            raise no_gpu

    def read(self, windows: Sequence[Window], threads: int) -> Iterator[tuple[Window, Floats]]:
        """Yield windows with their states, in order. Threads run only a little ahead, since states are large."""
        if min(threads, len(windows)) <= 1:
            yield from map(self._encode, windows)
            return
        with ThreadPoolExecutor(threads) as pool:
            pending: deque[Future[tuple[Window, Floats]]] = deque()
            for window in windows:
                pending.append(pool.submit(self._encode, window))
                if len(pending) > 4 * threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _encode(self, window: Window) -> tuple[Window, Floats]:
        try:
            return window, self._session.run(None, {"ids": window.ids[None]})[0][0, window.positions]
        except Exception as error:  # onnxruntime has no class of its own for this.
            if "bad_alloc" in str(error) or "Failed to allocate" in str(error):
                raise MemoryError from error
            raise
