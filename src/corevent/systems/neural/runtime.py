"""Running a trained model: the encoder on onnxruntime, the heads in NumPy."""

import io
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice
from threading import Lock

import numpy as np
import onnxruntime
from threadpoolctl import ThreadpoolController

from corevent.document import Document, Mention
from corevent.errors import CoreventError
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural import evidence
from corevent.systems.neural.decoding import Decoding, decide, floor
from corevent.systems.neural.evidence import Encoded, Evidence, Floats
from corevent.systems.neural.heads import Array, Heads
from corevent.systems.neural.layout import Layout
from corevent.systems.neural.windows import Vocabulary, Window
from corevent.text import words

ENCODER, ENCODER_CONFIG, TOKENIZER, HEADS = "encoder.onnx", "encoder.json", "tokenizer.json", "heads.npz"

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
        self._session = onnxruntime.InferenceSession(graph, options, providers=[provider])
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
        return window, self._session.run(None, {"ids": window.ids[None]})[0][0, window.positions]


class _SingleBlas:
    """Holds BLAS to one thread while any thread annotates.

    The limit is the whole process's, so the first to come sets it and the last to leave restores it.
    """

    def __init__(self) -> None:
        self._lock, self._holders, self._limit = Lock(), 0, ExitStack()

    @contextmanager
    def held(self, blas: ThreadpoolController) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(blas.limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


_SINGLE_BLAS = _SingleBlas()


class NeuralSystem:
    """A trained model, ready to annotate."""

    def __init__(self, model: Model, device: str) -> None:
        parameters = model.manifest.parameters
        self.heads = stored_heads(model)
        self.decoding = Decoding(**parameters["decoding"])
        self.encoder = Encoder(model.files[ENCODER], device)
        self.vocabulary = Vocabulary(model.files[TOKENIZER].decode())
        self.window_subwords = parameters["window_subwords"]
        self._blas = ThreadpoolController().select(user_api="blas")

    def windows(self, text: words.Words) -> list[Window]:
        """Deal a text's words into the windows that the encoder reads."""
        return list(self.vocabulary.windows(text.strings, text.sentences, self.window_subwords))

    def annotate(self, documents: Sequence[Document], request: Request) -> list[list[Mention]]:
        """Find, label and link the mentions of each document."""
        texts = [words.split(document.text) for document in documents]
        windows = [self.windows(text) for text in texts]
        encoded = self.encoder.read([window for own in windows for window in own], request.threads)
        # The heads' products are too small to share, and BLAS's idle threads would spin on the encoder's cores.
        with _SINGLE_BLAS.held(self._blas):
            return [
                self._mentions(document, text, islice(encoded, len(own)), request)
                for document, text, own in zip(documents, texts, windows, strict=True)
            ]

    def _mentions(
        self, document: Document, text: words.Words, encoded: Encoded, request: Request
    ) -> list[Mention]:
        if not text:
            given = document.mentions if request.keep_mentions else ()
            return [Mention(each.start, each.end, chain=chain, score=0.0) for chain, each in enumerate(given)]
        found = gather(self.heads, document, text, encoded, request)
        return decide(found, self.heads.layout, self.decoding, request, document.text)


def load(model: Model, *, device: str) -> NeuralSystem:
    """Make a stored model ready to run."""
    return NeuralSystem(model, device)


def stored_heads(model: Model) -> Heads:
    """Read a model's heads."""
    with np.load(io.BytesIO(model.files[HEADS])) as stored:
        return Heads(dict(stored), Layout(**model.manifest.parameters["layout"]), np)


def heads_file(weights: Mapping[str, Array]) -> dict[str, bytes]:
    """Write heads' weights as the file that `stored_heads` reads."""
    stored = io.BytesIO()
    np.savez(stored, **weights)
    return {HEADS: stored.getvalue()}


def gather(
    heads: Heads, document: Document, text: words.Words, encoded: Encoded, request: Request
) -> Evidence:
    """Gather the evidence that a request needs."""
    if request.keep_mentions:
        return evidence.weigh(heads, text, encoded, document.mentions, request.keep_labels)
    return evidence.find(heads, text, encoded, floor(request.threshold))
