from threadpoolctl import ThreadpoolController

from corevent.systems.neural import runtime


def test_calls_that_overlap_leave_blas_its_threads():
    blas = ThreadpoolController().select(user_api="blas")

    def threads():
        return [library["num_threads"] for library in blas.info()]

    with blas.limit(limits=2):
        before = threads()
        first, second = runtime._SINGLE_BLAS.held(blas), runtime._SINGLE_BLAS.held(blas)
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        during = threads()
        second.__exit__(None, None, None)
        assert (during, threads()) == ([1] * len(before), before)
