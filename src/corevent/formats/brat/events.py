"""Telling a brat file's events from its entities, and so its arguments from its chains and relations."""

from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise

from corevent.document import label_key
from corevent.errors import InputError
from corevent.formats.brat.configuration import COREFERENCE, declared
from corevent.formats.brat.parsing import Annotations, parse
from corevent.formats.registry.options import ReadOptions
from corevent.formats.registry.source import Source

_TRIGGER_TYPES = ("Trigger", "TriggerNot")


@dataclass
class Events:
    """A file's events, in order, and what its lines say of them."""

    named: dict[str, tuple[str, str]]
    """Each event's id, with its type and its trigger's id."""
    arguments: list[list[tuple[str, str]]]
    """Each event's roles, with the ids of their text-bound annotations."""
    links: list[list[int]]
    relations: list[tuple[str, int, int]]

    @property
    def layers(self) -> set[str]:
        held = {"arguments": any(self.arguments), "chains": self.links, "relations": self.relations}
        return {layer for layer, is_held in held.items() if is_held}


def events_of(found: Annotations, options: ReadOptions) -> Events:
    named = found.events or _events_by_type(found, options)
    # A relation may name an event or its trigger.
    positions = {trigger: index for index, (_, trigger) in reversed(list(enumerate(named.values())))}
    positions |= {id: index for index, id in enumerate(named)}
    events = Events(named, [_roles(found, id) for id in named], [], [])
    coreference = _coreference(options)
    for name, members in found.relations:
        if label_key(name) in coreference:
            events.links.append([positions[member] for member in members if member in positions])
            continue
        for first, second in pairwise(members):
            if first in positions and second in positions:
                if positions[first] != positions[second]:
                    events.relations.append((name, positions[first], positions[second]))
            elif first in positions and second in found.spans:
                events.arguments[positions[first]].append((name, second))
    return events


def folder_annotates(layer: str, source: Source) -> bool:
    """Tell a document with no chains, arguments or relations from a corpus without that layer."""
    folder = source.path.parent
    if (key := ("brat layers", folder)) not in source.shared:
        source.shared[key] = _declared_layers(source), iter(sorted(folder.glob("*.ann")))
    layers, unread = source.shared[key]
    while layer not in layers and (path := next(unread, None)):
        # A neighbour that cannot be read is reported when its own turn comes.
        with suppress(InputError), closing(source.open(path)) as other:
            layers |= events_of(parse(other), source.options).layers
    return layer in layers


def _declared_layers(source: Source) -> set[str]:
    found, coreference = declared(source), _coreference(source.options)
    held = {
        "arguments": found.has_roles,
        "chains": any(label_key(name) in coreference for name in found.relations),
        "relations": any(label_key(name) not in coreference for name in found.between_events),
    }
    return {layer for layer, is_held in held.items() if is_held}


def _coreference(options: ReadOptions) -> set[str]:
    return set(
        map(label_key, [options.coreference_relation] if options.coreference_relation else COREFERENCE)
    )


def _roles(found: Annotations, id: str) -> list[tuple[str, str]]:
    """Theme2 is a second Theme, but Arg0 is a role of its own. An event that is an argument stands as its trigger."""
    stated = found.roles.get(id, [])
    names = {role for role, _ in stated}
    roles = []
    for role, target in stated:
        bare = role.rstrip("0123456789")
        roles.append((bare if bare in names else role, found.events.get(target, ("", target))[1]))
    return roles


def _events_by_type(found: Annotations, options: ReadOptions) -> dict[str, tuple[str, str]]:
    """Take text-bound annotations as events. "Trigger" says that it is one, and is no type."""
    wanted = set(map(label_key, options.event_types or ("Event", *_TRIGGER_TYPES)))
    untyped = set(map(label_key, _TRIGGER_TYPES))
    return {
        id: ("" if label_key(label) in untyped else label, id)
        for id, (label, _) in found.spans.items()
        if label_key(label) in wanted
    }
