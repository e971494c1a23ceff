"""A model's card: what its manifest says, for a person and for the Hugging Face Hub."""

import json
import re
from collections.abc import Mapping
from typing import Any

from corevent.model import CARD, Manifest

NAME = CARD

_OPENING = """\
---
language: en
library_name: corevent
pipeline_tag: token-classification
tags:
- corevent
- event-extraction
- event-coreference
---

# An event model for corevent

It finds the events in English text. Give corevent this folder's path, or its id on the Hugging Face Hub:

```python
import corevent

extractor = corevent.load("PATH_OR_ID")
for event in extractor("Rebels attacked the port. The attack killed four guards.").chains:
    print([mention.text for mention in event], event.type, event.realis)
```

It follows its training data's annotation scheme, and will do worse on other kinds of text.
The dev set guided training, so its scores are likely to be higher than a test set's.
"""
_BENEATH = (
    "The types were added by `corevent define`, and their dev scores are leave-one-out F1. The model beneath:"
)


def sections(manifest: Manifest) -> dict[str, dict[str, str]]:
    """Return the facts of a model as titled lists of names and values, leaving out the empty lists."""
    types = {f"{name} ({len(labels)})": ", ".join(labels) for name, labels in manifest.types.items()}
    facts = {
        "Model": {
            "system": manifest.system,
            "types": ", ".join(types) or "not predicted",
            "realis": ", ".join(manifest.realis) or "not predicted",
            "chains": "predicted" if manifest.chains else "not learnt",
            "roles": ", ".join(manifest.roles) or "not predicted",
            "relations": ", ".join(manifest.relations) or "not predicted",
            "salience": "predicted" if manifest.salience else "not predicted",
        }
        | manifest.resources,
        "Types": types,
        "Data": {
            name: ", ".join(f"{count:,} {what}" for what, count in counts.items())
            for name, counts in manifest.data.items()
        },
        "Dev scores": {name: f"{score:.2f}" for name, score in manifest.dev_scores.items()},
        "Settings": _spelt(manifest.settings),
        "Versions": _spelt(manifest.versions | {"model format": manifest.format_version}),
    }
    return {title: rows for title, rows in facts.items() if rows}


def markdown(manifest: Manifest) -> str:
    """Write the card of a model that has none of its own."""
    parts = [_OPENING]
    for title, rows in sections(manifest).items():
        listed = "".join(f"- **{_escaped(name)}**: {_escaped(value)}\n" for name, value in rows.items())
        parts.append(f"## {title}\n\n{listed}")
    return "\n".join(parts)


def of_definition(manifest: Manifest, beneath: str) -> str:
    """Write the card of a model with defined types. It keeps the licence and credits of the card `beneath`."""
    licence = re.search(r"\A---\r?\n(?:.+\n)*?(license: .*\n)", beneath)
    own = markdown(manifest).replace("library_name:", f"{licence[1] if licence else ''}library_name:", 1)
    credits = without_front_matter(beneath).rpartition(_BENEATH)[2].strip()
    return f"{own}\n{_BENEATH}\n\n{credits}\n" if credits else own


def without_front_matter(card: str) -> str:
    """Return the part of a card that is meant for a person."""
    return re.sub(r"\A---\r?\n.*?\n---\r?\n", "", card, flags=re.DOTALL).strip()


def _spelt(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}


def _escaped(text: str) -> str:
    """Keep users' labels from being read as Markdown or HTML. An underscore inside a word is harmless."""
    return re.sub(r"[\\`*\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
