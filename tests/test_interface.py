"""The public names, arguments and flags. Programs rely on what `interface.json` lists, so it may only grow."""

import inspect
import json
import pkgutil
import tomllib
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import corevent
from corevent import systems
from corevent.cli.app import build
from corevent.formats.registry.options import ReadOptions, WriteOptions
from corevent.scoring.settings import Settings as ScoreOptions

PINNED = json.loads(Path(__file__).with_name("interface.json").read_text(encoding="utf-8"))


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters]))


def python_interface():
    found = {}
    for name in corevent.__all__:
        value = getattr(corevent, name)
        if not callable(value) or (isinstance(value, type) and issubclass(value, Exception)):
            found[name] = ""
            continue
        found[name] = signature(value)
        if isinstance(value, type):
            members = {field.name: None for field in fields(value)} if is_dataclass(value) else {}
            for member, own in (members | vars(value)).items():
                if member == "__call__" or not member.startswith("_"):
                    found[f"{name}.{member}"] = signature(own) if inspect.isfunction(own) else ""
    return found


def keyword_options():
    declared = {"read": ReadOptions, "write": WriteOptions, "score": ScoreOptions}
    declared |= {f"train {name}": systems.part(name, "settings").Settings for name in systems.NAMES}
    return {name: " ".join(sorted(field.name for field in fields(own))) for name, own in declared.items()}


def flags():
    return {
        name: " ".join(sorted(flag for each in command.params for flag in each.opts + each.secondary_opts))
        for name, command in build().commands.items()
    }


@pytest.mark.parametrize("part", [python_interface, keyword_options, flags])
def test_the_interface_is_the_pinned_one(part):
    assert part() == PINNED[part.__name__]


RELEASED_PATHS = {
    "corevent": "Chain CoreventError CoreventWarning Document Extractor Mention Progress Summary __version__ "
    "compare iter_documents load map_bag read run score to_pandas train write",
    "corevent.formats": "READABLE WRITABLE ReadOptions Records WriteOptions check_target iter_documents "
    "iter_records read select write",
    "corevent.integrations.spacy_component": "add_extensions make_component",
    "corevent.options": "option",
    "corevent.cli": "main",
    # Pickles name these.
    "corevent.document": "Chain Document Mention",
    "corevent.extractor": "Extractor",
    "corevent.model": "Manifest Model",
}


@pytest.mark.parametrize("module", RELEASED_PATHS)
def test_released_names_are_imported_from_where_they_were(module):
    found, names = pkgutil.resolve_name(module), RELEASED_PATHS[module].split()
    assert [name for name in names if not hasattr(found, name)] == []
    assert set(names) <= set(getattr(found, "__all__", names))


def test_the_entry_points_stay():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["scripts"]["corevent"] == "corevent.cli:main"
    factory = project["entry-points"]["spacy_factories"]["corevent"]
    assert factory == "corevent.integrations.spacy_component:make_component"
