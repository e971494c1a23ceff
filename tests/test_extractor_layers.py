"""Dates, values, main events and layers switched off, with a system whose answers are fixed."""

import datetime
import json
import pickle
from dataclasses import replace

import pytest

import corevent
from corevent import Argument, CoreventError, Document, Extractor, Mention, Place, Relation, card
from corevent.model import Manifest, Model

TEXT = "Gunmen attacked a checkpoint near Gao on Tuesday, killing 12 soldiers. They fled."
ARGUMENTS = [[("place", 34, 37), ("TIME", 41, 48)], [("Victim", 58, 69)], []]


class Fixed(Extractor):
    def __init__(self, saliences=(0.9, 0.2, 0.6)):
        self.model = Model(Manifest(system="fixed", salience=True), {})
        self.types, self.threshold, self.device, self.threads = None, None, "cpu", 1
        self.saliences, self._system = saliences, self

    def annotate(self, documents, request):
        found = [
            Mention(
                *span,
                chain=n,
                salience=self.saliences[n],
                arguments=[Argument(*each) for each in ARGUMENTS[n]],
            )
            for n, span in enumerate([(7, 15), (50, 57), (76, 80)])
        ]
        if "arguments" in request.without:
            found = [replace(mention, arguments=None) for mention in found]
        relations = [Relation("Before", 0, 1), Relation("Before", 1, 2)]
        return [request.answer(document, found, relations) for document in documents]


def values(document):
    return [each.value or each.place or each.count for chain in document.chains for each in chain.arguments]


@pytest.mark.parametrize("date", ["2024-03-07", "7:58 AM ET, Thu March 7, 2024", datetime.date(2024, 3, 7)])
def test_roles_in_any_letter_case_get_their_values(date):
    document = Fixed()(TEXT, date=date)
    assert (document.date, values(document)) == (
        "2024-03-07",
        [Place("Gao", "ML", 16.27, -0.04), "2024-03-05", 12],
    )


def test_a_date_is_the_call_s_or_the_document_s_and_never_today():
    dated = [
        Document(TEXT, date="2024-03-07"),
        Document(TEXT, extra={"date": "14 March 2024"}),
        Document(TEXT),
    ]
    assert [values(each)[1] for each in Fixed().pipe(dated)] == ["2024-03-05", "2024-03-12", None]
    assert {values(each)[1] for each in Fixed().pipe(dated, date="2020-01-01")} == {"2019-12-31"}
    with pytest.raises(CoreventError, match="could be 2024-03-04 or 2024-04-03"):
        Fixed().pipe(dated, date="03/04/2024")


def test_layers_that_are_switched_off_are_absent_or_the_input_s_own():
    assert values(Fixed()(TEXT, without=["values"])) == [None] * 3
    assert Fixed()(TEXT, without="Arguments, values").mentions[0].arguments is None
    bare = Fixed()(TEXT, without="values")
    assert Fixed()(bare, keep_mentions=True, without="arguments") == bare != Fixed()(bare, keep_mentions=True)
    with pytest.raises(CoreventError, match=r"no layer 'types'.*arguments, values"):
        Fixed()(TEXT, without=["types"])


def test_main_keeps_the_salient_events_or_else_the_most_salient():
    document = Fixed()(TEXT, main=True)
    assert [each.text for each in document.mentions] == ["attacked", "fled"]
    assert document.relations == (Relation("Before", 0, 1),)
    assert [each.text for each in Fixed((0.1, 0.3, 0.3))(TEXT, main=True).mentions] == ["killing"]


def test_main_needs_salience(extractor):
    with pytest.raises(CoreventError, match="cannot go --without salience"):
        Fixed()(TEXT, main=True, without=["salience"])
    with pytest.raises(CoreventError, match="does not predict salience"):
        Extractor(replace(extractor.model, manifest=replace(extractor.manifest, salience=False)), main=True)


def test_a_pickled_extractor_keeps_its_choices():
    assert pickle.loads(pickle.dumps(corevent.load(without=["values"]))).without == {"values"}


def test_a_run_takes_the_choices_and_leaves_the_user_s_date(tmp_path):
    source, target = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    source.write_text(json.dumps({"text": TEXT, "date": "soon", "filed": "March 7, 2024"}))

    def written(**options):
        corevent.run(Fixed(), source, target, workers=1, **options)
        return Document.from_json(target.read_text())

    assert (values(written())[1], written().extra["date"]) == (None, "soon")
    assert values(written(date_field="filed"))[1] == "2024-03-05"
    document = written(date="2024-03-14", main=True)
    assert (values(document)[1:], document.date, document.extra["date"]) == (
        ["2024-03-12"],
        "2024-03-14",
        "soon",
    )
    assert values(written(without="arguments")) == []


def test_a_card_names_the_layers():
    facts = card.sections(Manifest(system="neural", roles=["Agent", "Time"], salience=True))["Model"]
    assert [facts[name] for name in ("roles", "relations", "salience")] == [
        "Agent, Time",
        "not predicted",
        "predicted",
    ]
