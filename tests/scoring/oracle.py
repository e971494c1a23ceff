"""The official scorers' cases, and how their printed figures compare with ours."""

import json

import pytest

from corevent import Document, Mention

MAPPINGS = {
    "plain": "plain",
    "mention_type": "type",
    "realis_status": "realis",
    "mention_type+realis_status": "type+realis",
}
METRICS = {"muc": "muc", "bcub": "b3", "ceafm": "ceafm", "ceafe": "ceafe", "blanc": "blanc"}


def cases(shared, name):
    lines = (shared / "scoring" / "oracle" / f"{name}.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def documents(clusters_by_id):
    """Make documents in which token n is character n."""
    return [
        Document(
            "w" * 5000,
            [
                Mention(first, last + 1, chain=n)
                for n, cluster in enumerate(clusters)
                for first, last in cluster
            ],
            id=id,
        )
        for id, clusters in clusters_by_id.items()
    ]


def assert_rows(ours, rows, on_boundary=(), *, case):
    """Compare truncated figures. Only those that the reference prints either way may differ by 0.01."""
    for theirs, metric in METRICS.items():
        for short, name in (("p", "precision"), ("r", "recall"), ("f1", "f1")):
            slack = 0.0101 if f"{theirs}.{short}" in on_boundary else 0
            assert ours[metric][name] == pytest.approx(float(rows[theirs][short]), abs=slack), (
                case,
                metric,
                name,
            )


def printed(score, scale=1):
    return [f"{score[name] / scale:.2f}" for name in ("precision", "recall", "f1")]


def without_nan(triple):
    return [figure.replace("nan", "0.00") for figure in triple]


def save(case, folder):
    """Write a case's files, and return their paths with the options that read them."""
    folder = folder / case["id"]
    (folder / "tables").mkdir(parents=True)
    for id, table in case.get("token_tables", {}).items():
        (folder / "tables" / f"{id}.tab").write_bytes(table.encode())
    for side in ("gold", "system"):
        (folder / f"{side}.tbf").write_bytes(case[side].encode())
    reading = {"token_tables": folder / "tables"} if case["mode"] == "token" else {}
    return [folder / "gold.tbf", folder / "system.tbf"], reading


def settings(case):
    given = case.get("options", {})
    return {
        "only_type": given.get("type_whitelist", ()),
        "coref_mapping": MAPPINGS[given.get("coref_mapping", "mention_type")],
        "coref_threshold": given.get("coref_threshold", 1.0),
    }
