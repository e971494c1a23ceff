"""Running a trained model: the encoder on onnxruntime, the heads in NumPy."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from threading import Lock

from threadpoolctl import ThreadpoolController

from corevent.document import Document
from corevent.model import Model
from corevent.systems import Request
from corevent.systems.neural import blocks
from corevent.systems.neural.encoder import Encoder
from corevent.systems.neural.heads import Heads
from corevent.systems.neural.reader import Reader
from corevent.systems.neural.windows import Vocabulary

ENCODER, ENCODER_CONFIG, TOKENIZER = "encoder.onnx", "encoder.json", "tokenizer.json"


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
        self.heads = Heads.stored(model)
        self._encoder = Encoder(model.files[ENCODER], device)
        self._vocabulary = Vocabulary(model.files[TOKENIZER].decode())
        self._window_subwords = model.manifest.parameters["window_subwords"]
        self._blas = ThreadpoolController().select(user_api="blas")

    def reader(self, threads: int) -> Reader:
        """Put the heads above the encoder, on so many cores."""
        read = partial(self._encoder.read, threads=threads)
        return Reader(self.heads, self._vocabulary, self._window_subwords, read)

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        """Give each document every layer that the model has a head for."""
        short = [document for document in documents if not blocks.is_long(document)]
        whole = iter(self._annotate_whole(short, request))
        return [
            blocks.annotate_in_blocks(
                document, request, lambda block: self._annotate_whole([block], request)[0]
            )
            if blocks.is_long(document)
            else next(whole)
            for document in documents
        ]

    def _annotate_whole(self, documents: Sequence[Document], request: Request) -> list[Document]:
        heads, texts = self.heads, [self.heads.split(document.text) for document in documents]
        # The heads' products are too small to share, and BLAS's idle threads would spin on the encoder's cores.
        with _SINGLE_BLAS.held(self._blas):
            return [
                heads.decode(heads.predict(document, words, encoded, request))
                if words
                else request.nothing(document)
                for document, words, encoded in zip(
                    documents, texts, self.reader(request.threads).encode(texts), strict=True
                )
            ]


def load(model: Model, *, device: str) -> NeuralSystem:
    """Make a stored model ready to run."""
    return NeuralSystem(model, device)
