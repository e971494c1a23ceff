from types import SimpleNamespace

import pytest
from threadpoolctl import ThreadpoolController

import corevent
from corevent.systems.neural import runtime


@pytest.fixture
def blas():
    """NumPy's BLAS at two threads: at one, or with no library, a missing limit would look like a held one."""
    controller = ThreadpoolController().select(user_api="blas")

    def threads():
        return {library["num_threads"] for library in controller.info()}

    with controller.limit(limits=2):
        if 2 not in threads():
            pytest.skip("no BLAS here lets its threads be set")
        yield SimpleNamespace(controller=controller, threads=threads, before=threads())


def test_calls_that_overlap_leave_blas_its_threads(blas):
    first, second = (runtime._SINGLE_BLAS.held(blas.controller) for _ in range(2))
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    during = blas.threads()
    second.__exit__(None, None, None)
    assert (during, blas.threads()) == ({1}, blas.before)


def test_extraction_holds_blas_to_one_thread_and_gives_the_others_back(blas, monkeypatch):
    seen, encode = [], runtime.Encoder._encode
    monkeypatch.setattr(
        runtime.Encoder, "_encode", lambda *given: seen.append(blas.threads()) or encode(*given)
    )
    assert corevent.load()("A ferry sank.").mentions
    assert (seen, blas.threads()) == ([{1}], blas.before)
