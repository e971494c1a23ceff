from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from corevent import card
from corevent.model import Manifest


def test_the_hub_reads_the_front_matter():
    data = ModelCard(card.markdown(Manifest(system="neural"))).data
    assert (data.library_name, data.language, data.pipeline_tag) == ("corevent", "en", "token-classification")


def test_the_card_gives_labels_data_settings_scores_and_versions():
    manifest = Manifest(
        system="perceptron",
        types={"own": ["Process_start", "Strike"]},
        realis=["Actual"],
        resources={"spacy": "en_core_web_sm"},
        data={"train": {"documents": 1200, "mentions": 7}},
        settings={"beam": 4, "nomlex": None},
        dev_scores={"span": 71.5},
        versions={"corevent": "0.1.0"},
    )
    lines = card.markdown(manifest).splitlines()
    assert {
        "- **own (2)**: Process_start, Strike",
        "- **realis**: Actual",
        "- **spacy**: en_core_web_sm",
        "- **train**: 1,200 documents, 7 mentions",
        "- **beam**: 4",
        "- **nomlex**: null",
        "- **span**: 71.50",
        "- **corevent**: 0.1.0",
    } <= set(lines)


def test_labels_stay_text():
    manifest = Manifest(system="neural", types={"own": ["<b>_a_ *b*", "![c](d)\n# e"]})
    assert "&lt;b&gt;_a_ *b*, ![c](d) # e</li>" in MarkdownIt().render(card.markdown(manifest))
