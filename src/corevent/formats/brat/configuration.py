"""annotation.conf, which lets brat open and edit a folder, and tells how the folder's labels are really spelt."""

import json
import re
import unicodedata
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field

from corevent.document import REALIS, label_key
from corevent.errors import InputError
from corevent.formats.registry.source import Source

NAME = "annotation.conf"
COREFERENCE = ("Coreference", "Same")
_SPELLINGS = "# corevent's spellings: "

# What brat cannot have in a name. It takes the last digits of a role for a count, as in Theme2.
_PLAIN = r"[^A-Za-z0-9_-]|^-"
_FORBIDDEN = {"role": _PLAIN + r"|(?<=\d)\Z", "value": r"[\s,|:<>]"}


@dataclass
class Schema:
    """What the documents so far have used, under names that brat accepts."""

    roles: dict[str, set[str]] = field(default_factory=dict)
    """Each type of event, with its roles."""
    entities: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)
    attributes: dict[str, set[str]] = field(default_factory=lambda: {"Realis": set(REALIS)})
    _names: dict[tuple[str, str], str] = field(default_factory=dict)
    _taken: set[tuple[str, str]] = field(default_factory=set)

    def name(self, kind: str, label: str) -> str:
        """Name an event, entity, role, relation, attribute or value. No two labels get one name."""
        if (kind, label) not in self._names:
            bare = "".join(c for c in unicodedata.normalize("NFKD", label) if not unicodedata.combining(c))
            name = re.sub(_FORBIDDEN.get(kind, _PLAIN), "_", label if kind == "value" else bare)
            if kind == "relation" and label_key(name) in map(label_key, COREFERENCE):
                name += "_relation"
            group = "event" if kind == "entity" else kind
            while (group, name) in self._taken:
                name += "_"
            self._taken.add((group, name))
            self._names[kind, label] = name
        return self._names[kind, label]

    def configuration(self) -> str:
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for (kind, label), name in self._names.items():
            if name != label:
                spellings[kind][name] = label
        sections = {
            "entities": sorted(self.entities),
            "relations": [
                "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
                *(f"{name}\tArg1:<EVENT>, Arg2:<EVENT>" for name in sorted(self.relations)),
            ],
            "events": [
                f"{name}\t{', '.join(f'{role}*:<ENTITY>' for role in sorted(roles))}".rstrip()
                for name, roles in sorted(self.roles.items())
            ],
            "attributes": [
                f"{name}\tArg:<EVENT>" + (f", Value:{'|'.join(sorted(values - {''}))}" if any(values) else "")
                for name, values in self.attributes.items()
            ],
        }
        parts = ["\n".join([f"[{section}]", *lines, ""]) for section, lines in sections.items()]
        return "\n".join([*parts, f"{_SPELLINGS}{json.dumps(spellings)}\n"] if spellings else parts)


@dataclass
class Declared:
    """What a folder's annotation.conf says, if it has one."""

    spellings: dict[tuple[str, str], str] = field(default_factory=dict)
    relations: set[str] = field(default_factory=set)
    between_events: set[str] = field(default_factory=set)
    has_roles: bool = False

    def label(self, kind: str, name: str) -> str:
        """Undo `Schema.name`."""
        return self.spellings.get((kind, name), name)


def declared(source: Source) -> Declared:
    """Read the annotation.conf beside a file, once for its folder."""
    path = source.path.with_name(NAME)
    if path not in source.shared:
        source.shared[path] = found = Declared()
        section = ""
        # brat reports a broken configuration. The annotations can be read without it.
        with suppress(InputError, ValueError, AttributeError), closing(source.open(path)) as file:
            for _, line in file.lines():
                name, arguments = [*line.split(maxsplit=1), "", ""][:2]
                section = name if name.startswith("[") else section
                if line.startswith(_SPELLINGS):
                    for kind, labels in json.loads(line.removeprefix(_SPELLINGS)).items():
                        found.spellings |= {(kind, spelt): str(label) for spelt, label in labels.items()}
                elif arguments.startswith("Arg1:"):
                    found.relations.add(name)
                    if arguments.count("<EVENT>") == 2:
                        found.between_events.add(name)
                elif section == "[events]" and name[:1] != "#" and ":" in arguments:
                    found.has_roles = True
    return source.shared[path]
