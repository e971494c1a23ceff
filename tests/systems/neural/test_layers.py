"""Arguments, salience and relations."""

from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corevent
from corevent import Argument, Document, Mention, Relation
from corevent.systems.neural import runtime
from corevent.systems.neural.heads.arguments.anchors import anchor
from corevent.systems.neural.heads.relations import graphs
from corevent.systems.neural.training.tuning import Tuning
from corevent.text.words import split
from tests.systems.neural.tiny import overfit, planned


def story(text, *events, relations):
    def span(words):
        return text.index(words), text.index(words) + len(words)

    mentions = [
        Mention(
            *span(trigger),
            salience=salience,
            arguments=tuple(Argument(role, *span(words)) for role, words in roles.items()),
        )
        for trigger, salience, roles in events
    ]
    return Document(text, mentions, relations=[Relation(*each) for each in relations])


CORPUS = [
    story(
        "Crews dug a well. A wall fell and hurt him.",
        ("dug", 0.0, {"Doer": "Crews", "Thing": "a well"}),
        ("fell", 1.0, {"Thing": "A wall"}),
        ("hurt", 1.0, {"Doer": "A wall", "Thing": "him"}),
        relations=[("Before", 0, 1), ("Before", 1, 2), ("Causes", 1, 2)],
    ),
    story(
        "She sold the barn. The digging ended.",
        ("sold", 1.0, {"Doer": "She", "Thing": "the barn"}),
        ("digging", 0.0, {}),
        ("ended", 0.0, {}),
        relations=[("Before", 2, 0), ("Subevent", 2, 1)],
    ),
]


def layers(document):
    mentions = [
        (m.start, round(m.salience), {(a.role, a.start, a.end) for a in m.arguments})
        for m in document.mentions
    ]
    return mentions, {(each.kind, each.source, each.target) for each in document.relations}


@pytest.fixture(scope="module")
def folder(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers") / "model"
    overfit(CORPUS, dev=CORPUS, encoder=tiny_encoder).save(folder)
    return folder


def test_a_users_own_roles_and_relations_are_learnt_saved_and_loaded(folder):
    loaded = corevent.load(folder)
    assert [layers(loaded(each.text)) for each in CORPUS] == list(map(layers, CORPUS))
    assert (loaded.manifest.roles, loaded.manifest.relations) == (
        ["Doer", "Thing"],
        ["Before", "Causes", "Subevent"],
    )


def test_relations_index_given_mentions_in_their_own_order(folder):
    backwards = Document(CORPUS[0].text, [Mention(m.start, m.end) for m in reversed(CORPUS[0].mentions)])
    found = corevent.load(folder)(backwards, keep_mentions=True)
    assert layers(found)[1] == {("Before", 2, 1), ("Before", 1, 0), ("Causes", 1, 0)}


def test_a_teacher_passes_them_on_through_raw_text(folder, tiny_encoder):
    corpus = [
        Document(CORPUS[0].text, annotated=()),
        CORPUS[1],
        story(
            "Farmers take part. It fell.", ("take", 0.0, {}), ("fell", 0.0, {}), relations=[("Causes", 0, 1)]
        ),
    ]
    student = overfit(corpus, encoder=tiny_encoder, teacher=folder, teacher_epochs=0, dev_share=0)
    assert layers(student(CORPUS[0].text)) == layers(CORPUS[0])


def test_a_corpus_with_arguments_in_other_sentences_is_searched_across_them():
    far = story("Crews came. Then digging began.", ("digging", 1.0, {"Doer": "Crews"}), relations=[])
    assert planned([far]).parameters.layout["argument_sentences"] == 2
    heads = planned([far, *CORPUS * 4])
    assert heads.parameters.layout["argument_sentences"] == 0
    assert heads.get("arguments").limitations()[0].startswith("1 of the arguments")


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("at least 1,200 soldiers", "soldiers"),
        ("the port of Aden", "port"),
        ("in Paris, Texas", "Paris"),
        ("$", "$"),
    ],
)
def test_a_phrase_is_anchored_at_its_head(phrase, head):
    words = split(phrase)
    assert words.strings[anchor(words, 0, len(words) - 1)] == head


def test_a_headline_is_a_sentence_but_a_wrapped_line_is_not():
    lead = "Gunmen attacked a checkpoint near the town of\nGao on Tuesday, killing twelve soldiers there."
    words = split(f"Twelve killed in Mali\n{lead}", line_breaks=True)
    assert words.sentences.tolist() == [0] * 4 + [1] * (len(words) - 4)


EDGES = st.dictionaries(
    st.tuples(*[st.integers(0, 6)] * 2).filter(lambda edge: edge[0] != edge[1]), st.floats(0.1, 1)
)


@given(EDGES, EDGES)
@settings(derandomize=True, max_examples=60)
def test_order_and_causes_together_have_no_cycle(order, causes):
    causes = graphs.acyclic(causes)
    after = graphs.successors_of([*causes, *graphs.timeline(order, causes)])
    assert not any(node in graphs.reachable(after, node) for node in range(7))


@given(st.lists(st.integers(0, 3), max_size=8))
@settings(derandomize=True, max_examples=60)
def test_a_consistent_order_is_kept_whole_with_only_neighbours_spelt_out(times):
    order = {(a, b): 0.9 for a, one in enumerate(times) for b, other in enumerate(times) if one < other}
    steps = sorted(set(times))
    assert set(graphs.timeline(order, ())) == {
        (a, b) for a, b in order if steps.index(times[b]) - steps.index(times[a]) == 1
    }


def test_dev_counts_what_is_predicted_in_a_document_annotated_as_having_none(folder):
    bare = Document(CORPUS[0].text, [replace(m, arguments=()) for m in CORPUS[0].mentions], relations=[])
    reader = runtime.load(corevent.load(folder).model, device="cpu").reader(1)
    alone, beside = (Tuning(dev, reader).scores(given=True) for dev in (CORPUS, [*CORPUS, bare]))
    assert beside["argument_f1"] < alone["argument_f1"] == 100
    assert beside["relation_f1"] < alone["relation_f1"] == 100


def test_the_threshold_of_causes_is_chosen_before_that_of_the_order():
    dev = Mock()
    planned(CORPUS).get("relations").tune(dev)
    assert [call.args[0] for call in dev.choose.call_args_list] == ["relation_threshold", "order_threshold"]


@pytest.mark.parametrize(
    ("roles", "kinds"), [(("Кто", "Что"), ("Before", "Causes")), (("Doer", "Thing"), ("До", "После"))]
)
def test_roles_or_relations_that_would_be_learnt_as_one_are_refused(roles, kinds):
    first = ("dug", 0.0, dict(zip(roles, ("Crews", "a well"), strict=True)))
    document = story(CORPUS[0].text, first, ("fell", 1.0, {}), relations=[(kind, 0, 1) for kind in kinds])
    with pytest.raises(corevent.CoreventError, match="learnt as one"):
        corevent.train([document])
