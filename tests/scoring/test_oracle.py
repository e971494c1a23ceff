"""Our figures against those that EvmEval and the reference coreference scorer printed."""

import json

import pytest

import corevent
from corevent.document import label_key
from corevent.scoring import score
from corevent.scoring.coreference import METRICS, overlap
from tests.scoring import oracle

pytestmark = pytest.mark.filterwarnings("ignore::corevent.CoreventWarning")

REFUSED = {
    "span-pieces-overlap": "pieces that overlap",
    "span-zero-length": "not after its start",
    "span-reversed": "not after its start",
    "span-three-numbers": "is not a span",
    "token-ids-in-char-mode": "--token-tables",
    "missing-end-marker": "has no #EndOfDocument",
    "document-repeated": "is repeated",
    "six-columns": "needs 7 columns",
    "duplicate-mention-id": '"E2" is on line 3 too',
    "token-duplicate-mention-id": '"E2" is on line 3 too',
    "clusters-share-a-mention": '"E2" is in the chain on line 5 too',
    "cluster-names-unknown-id": 'no mention "E9"',
    "cluster-line-two-fields": "needs 3 columns",
    "token-id-not-in-table": 'no token "t99"',
}
READ_PROPERLY = ("byte-order-mark", "cluster-space-after-comma")


def read(case, folder):
    paths, reading = oracle.save(case, folder)
    return [corevent.read(path, **reading) for path in paths]


def assert_as_printed(result, expected, case):
    documents = {row["id"]: row["nuggets"] for row in result["by_document"]}
    assert documents.keys() == expected["documents"].keys(), case
    for theirs, name in oracle.MAPPINGS.items():
        if result["nuggets"][name] is None:
            assert "not-annotated" in case[0]
            continue
        assert oracle.printed(result["nuggets"][name]) == oracle.without_nan(expected["micro"][theirs]), case
        assert oracle.printed(result["nuggets_macro"][name]) == oracle.without_nan(
            expected["macro"][theirs]
        ), case
        for id, triples in expected["documents"].items():
            assert oracle.printed(documents[id][name]) == oracle.without_nan(triples[theirs]), case
    if "types" in expected and result["by_type"] is not None:
        types = {
            label_key(label): [*oracle.printed(row["nuggets"], 100), row["gold"], row["predicted"]]
            for label, row in result["by_type"].items()
            if row["gold"]
        }
        assert types == expected["types"], case
    if "coref" in expected:
        ours, boundary = result["tac_coreference"], expected.get("on_boundary", ())
        oracle.assert_rows(ours, expected["coref_counts"], boundary, case=case)
        if all(
            ours[name]["f1"] == float(expected["coref"][theirs]) for theirs, name in oracle.METRICS.items()
        ):
            assert f"{ours['average']:.2f}" == expected["coref"]["average"], case


@pytest.mark.parametrize(("name", "total"), [("tbf_random", 60), ("tbf_edge", 25)])
def test_well_formed_tbf_scores_as_each_version_of_evmeval(shared, tmp_path, name, total):
    cases = [case for case in oracle.cases(shared, name) if case["id"] not in (*REFUSED, *READ_PROPERLY)]
    assert len(cases) == total
    for case in cases:
        sides = read(case, tmp_path)
        for version, expected in case["expected"].items():
            if "failed" not in expected:
                result = score(
                    *sides,
                    by_type=True,
                    by_document=True,
                    truncate=True,
                    evmeval=version,
                    **oracle.settings(case),
                )
                assert_as_printed(result, expected, (case["id"], version))


def test_malformed_tbf_is_refused_or_read_properly(shared, tmp_path):
    cases = {case["id"]: case for case in oracle.cases(shared, "tbf_edge")}
    for name, message in REFUSED.items():
        with pytest.raises(corevent.CoreventError, match=rf"\.tbf, line \d+: .*{message}"):
            read(cases[name], tmp_path)
    for name in READ_PROPERLY:
        assert score(*read(cases[name], tmp_path))["tac_coreference"]["average"] == 100


def test_coreference_equals_the_reference_scorer(shared):
    cases = oracle.cases(shared, "coref_random")
    assert len(cases) == 200
    for case in cases:
        result = score(oracle.documents(case["key"]), oracle.documents(case["response"]), truncate=True)
        oracle.assert_rows(result["coreference"], case["expected"], case["on_boundary"], case=case["id"])


def test_counts_equal_the_reference_scorer(shared):
    names = {"b3": "bcub", "links": "blanc_coref", "non_links": "blanc_noncoref"}
    for case in oracle.cases(shared, "coref_random"):
        tables = [
            overlap(
                *(
                    [set(map(tuple, cluster)) for cluster in side]
                    for side in (key, case["response"].get(id, []))
                )
            )
            for id, key in case["key"].items()
        ]
        for name, metric in METRICS.items():
            row = case["expected"][names.get(name, name)]
            totals = [sum(column) for column in zip(*map(metric, tables), strict=True)]
            assert totals == pytest.approx([row[k] for k in ("r_num", "r_den", "p_num", "p_den")], abs=1e-9)


def test_published_conll_cases(shared):
    folder = shared / "scoring" / "oracle" / "reference-cases"
    cases = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    assert len(cases) == 36
    for case in cases:
        result = score(folder / case["key_file"], folder / case["response_file"], truncate=True)
        oracle.assert_rows(result["coreference"], case["printed"], case=case["id"])
