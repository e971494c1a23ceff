"""The embedded model, through the public interface."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corevent
from corevent import CoreventError, Document, Mention
from recipes import probes, written
from tests.conftest import ROOT

STORY = (ROOT / "examples" / "story.txt").read_text(encoding="utf-8")
TEXTS = [STORY, "", "A ferry sank.", STORY[:300], "…"]


def reading(document):
    return [(m.text.lower().split(), m.type, m.realis, m.chain, m.score) for m in document.mentions]


@pytest.mark.parametrize(
    "probe",
    "repeated-word emoji combining-marks line-ends hard-wrapped shouting empty blank model-tokens other-script".split(),  # noqa: SIM905
)
def test_probes_of_offsets_length_and_markup(extractor, probe):
    assert probes.results(extractor)[probe]


def test_markup_is_read_as_text(extractor):
    document = extractor(probes.TEXTS["markup"])
    assert document.text == probes.TEXTS["markup"]
    assert {"invaded", "fled"} <= {mention.text for mention in document.mentions}


def test_a_document_is_the_same_alone_in_any_batch_and_on_any_threads(extractor):
    alone = [extractor(text).mentions for text in TEXTS]
    assert [each.mentions for each in extractor.pipe(TEXTS[::-1])] == alone[::-1]
    assert [each.mentions for each in corevent.load(threads=1).pipe(TEXTS)] == alone
    with ThreadPoolExecutor(4) as pool:
        assert [each.mentions for each in pool.map(extractor, TEXTS * 3)] == alone * 3


def test_an_extractor_reaches_a_spawned_process_with_its_options():
    extractor = corevent.load(types="ere", threshold=0.7)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(extractor, STORY).result() == extractor(STORY)


@pytest.mark.parametrize(
    "change",
    [str.upper, str.lower, lambda text: text.replace(" ", "\r\n"), lambda text: text.replace(",", " , ")],
)
def test_case_spacing_and_wrapping_change_nothing(extractor, change):
    assert reading(extractor(change(STORY))) == reading(extractor(STORY))


def test_a_long_text_is_read_to_its_end(extractor):
    text = "The hall is wide and grey. " * 600 + "x" * 5000 + " Then the roof collapsed."
    assert extractor(text).mentions[-1].start == text.index("collapsed")


def test_pipe_is_lazy(extractor):
    endless = (f"Ship {number} sank." for number in count())
    assert [document.id for document in islice(extractor.pipe(endless), 3)] == ["0", "1", "2"]


def test_a_higher_threshold_keeps_the_surer_mentions(extractor):
    surer = corevent.load(threshold=0.9)(STORY).mentions
    expected = [(m.start, m.score) for m in extractor(STORY).mentions if m.score >= 0.9]
    assert [(m.start, m.score) for m in surer] == expected != []


@given(st.data(), st.text(st.sampled_from([*"ab .\n\x00é東\ud83d😀"]), min_size=1, max_size=60))
def test_any_given_spans_come_back_as_they_were(extractor, data, text):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    given = [
        Mention(*span, type="Mine", extra={"note": 1}) for span in data.draw(st.lists(spans, max_size=5))
    ]
    document = Document(text, given, id="d", annotated=[(0, 1)], extra={"source": "wire"})
    for keep in ("keep_mentions", "keep_labels"):
        found = extractor(document, **{keep: True})
        assert replace(found.with_mentions([]), relations=None) == document.with_mentions([])
        assert [(m.spans, m.extra) for m in found.mentions] == [(m.spans, m.extra) for m in given]
        assert all(0 <= m.score <= 1 and m.chain is not None for m in found.mentions)
        assert all((m.type == "Mine") == (keep == "keep_labels") for m in found.mentions)


def test_ere_reports_only_its_subtypes_and_gives_each_given_span_one():
    ere = corevent.load(types="ere")
    text = "Police arrested the driver, and the weather improved."
    assert [(m.text, m.type) for m in ere(text).mentions] == [("arrested", "Justice.Arrest-Jail")]
    [improved] = ere(Document(text, [Mention(44, 52)]), keep_mentions=True).mentions
    assert improved.type in ere.manifest.types["ere"]


def test_every_ere_subtype_is_reachable():
    ere = corevent.load(types="ere")
    passages, reached = written.ere_passages(), set()
    for subtype in ere.manifest.types["ere"]:
        about = (each for each in passages if any(m.type == subtype for m in each.mentions))
        while subtype not in reached and (passage := next(about, None)):
            reached |= {m.type for m in ere(passage.text).mentions}
    assert reached == set(ere.manifest.types["ere"])
    assert (len(reached), len(ere.manifest.types["maven"])) == (38, 168)


def test_no_model_labelled_passage_shares_five_words_with_a_probe():
    def runs(text):
        words = [word.strip(".,").lower() for word in text.split()]
        return set(zip(*(words[start:] for start in range(5)), strict=False))

    probed = set().union(*map(runs, probes.TEXTS.values()))
    assert [each.id for each in written.stories() + written.ere_passages() if runs(each.text) & probed] == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: corevent.load(types="ace"), "It has: maven, ere"),
        (lambda e: corevent.load(threshold=70), "from 0 to 1"),
        (lambda e: corevent.load(device="tpu"), "cpu or cuda"),
        (lambda e: corevent.load(threads=0), "1 or more"),
        (lambda e: e.pipe("one text"), "list of texts"),
        (lambda e: e(None), "must be a string"),
        (lambda e: e(Document("   ", extra={"text_missing": True})), "without its text"),
    ],
)
def test_mistakes_are_named(extractor, call, message):
    with pytest.raises(CoreventError, match=message):
        call(extractor)


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="may have a GPU")
def test_a_missing_gpu_is_said_plainly():
    with pytest.raises(CoreventError, match="no working GPU provider"):
        corevent.load(device="cuda")


def test_a_call_may_choose_its_own_inventory_and_threshold():
    text, shared = "Rebels attacked the port, and it may matter.", corevent.load()
    before = shared(text)
    for options in ({"types": "ere"}, {"threshold": 0.01}):
        assert shared(text, **options) == corevent.load(**options)(text) != before
    assert shared(text) == before
    with pytest.raises(CoreventError, match="no type inventory 'ace'"):
        shared.pipe([text], types="ace")
