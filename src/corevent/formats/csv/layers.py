"""The columns for arguments, salience, relations and dates. They follow the user's, and give way to their names."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from corevent.display.wording import ROLES, by_role
from corevent.document import Argument, Chain, Document
from corevent.document.extra import to_record
from corevent.errors import CoreventError

# A row has these columns under the prefix. The header drops it from each name that the user's fields leave free.
PREFIX = "corevent."
# The columns that a table of mentions is read back from. The number shows that a table has any.
NUMBER, ARGUMENTS, RELATIONS = "mention.number", "mention.arguments", "mention.relations"
_STORED = ("salience", "event", NUMBER, ARGUMENTS, RELATIONS)
_SHOWN = ("argument.", "relation.")
_ORDER = ("date", "story", "salience", "event", "argument", "relation", "mention")
_VALUES = ("value", "count", "name", "country", "latitude", "longitude")


class LayerCells:
    """Fills the columns for the rows of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._events = {
            id(mention): number for number, chain in enumerate(document.chains) for mention in chain
        }
        self._later: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._stored: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for relation in document.relations or ():
            source, target = (
                self._events[id(document.mentions[end])] for end in (relation.source, relation.target)
            )
            self._later[source][relation.kind].add(target)
            self._stored[relation.source].append(to_record(relation))

    def of_document(self) -> dict[str, Any]:
        """Give the cells that every row has."""
        values = {"date": self._document.date, "story": self._document.story}
        return _prefixed(
            {name: own for name, own in values.items() if str(self._document.extra.get(name)) != own}
        )

    def shown(self, chain: Chain, arguments: Iterable[Argument] | None) -> dict[str, Any]:
        """Give the cells that a person reads."""
        document = self._document
        cells: dict[str, Any] = {"salience": chain.salience, "event": chain[0].event}
        for role, members in by_role(arguments).items():
            cells |= _role_cells(f"argument.{role}", members)
        for kind, events in self._later[self._events[id(chain[0])]].items():
            cells[f"relation.{kind}"] = "; ".join(
                f"{document.chains[n][0].text} ({n})" for n in sorted(events)
            )
        return self.of_document() | _prefixed(cells)

    def stored(self, number: int) -> dict[str, Any]:
        """Give the cells from which a mention's arguments and relations are read back, offsets and all."""
        document, mention = self._document, self._document.mentions[number]
        arguments = None if mention.arguments is None else list(map(to_record, mention.arguments))
        cells: dict[str, Any] = {
            ARGUMENTS: arguments,
            RELATIONS: None if document.relations is None else self._stored[number],
        }
        if any(
            each is not None for each in (*cells.values(), mention.salience, mention.event, document.story)
        ):
            cells[NUMBER] = number
        return _prefixed(cells)


def header(keys: Iterable[str]) -> dict[str, str]:
    """Put the keys of all rows in order, and give each its column's name."""
    keys = list(keys)
    names = {key: key for key in keys if not key.startswith(PREFIX)}
    taken = {name.lower() for name in names}
    ours = [key.removeprefix(PREFIX) for key in keys if key not in names]
    if NUMBER in ours:
        # An empty column of ours shows a reader that the one without the prefix is the user's.
        ours += [name for name in _STORED if name in taken]
    for name in sorted(ours, key=_place):
        names[PREFIX + name] = PREFIX + name if name.lower() in taken else name
    return names


def take_layers(cells: dict[str, str]) -> dict[str, Any]:
    """Take our columns out of a row, and return the values of those that are read back."""
    layers: dict[str, Any] = {name: cells.pop(PREFIX + name, "") for name in ("date", "story")}
    if NUMBER in cells:
        layers |= {name: cells.pop(PREFIX + name if PREFIX + name in cells else name, "") for name in _STORED}
        for name in [name for name in cells if name.removeprefix(PREFIX).startswith(_SHOWN)]:
            del cells[name]
        for name in ("date", "story"):
            if cells.get(name) == "":
                del cells[name]
    layers = {name: cell for name, cell in layers.items() if cell.strip()}
    for name in layers.keys() & {ARGUMENTS, RELATIONS}:
        try:
            layers[name] = json.loads(layers[name])
        except (ValueError, RecursionError):
            raise CoreventError(f"{name} is not the JSON that corevent wrote. Restore or empty it.") from None
    return layers


def _role_cells(name: str, members: list[Argument]) -> dict[str, Any]:
    """Each value is one number or date, so that a column can be sorted and summed."""
    counts = [each.count for each in members if each.count is not None]
    values = next((asdict(each.place) for each in members if each.place), {})
    values |= {"value": next((each.value for each in members if each.value), None)}
    values |= {"count": sum(counts) if counts else None}
    return {name: "; ".join(each.text for each in members)} | {f"{name}.{key}": values[key] for key in values}


def _prefixed(cells: Mapping[str, Any]) -> dict[str, Any]:
    return {PREFIX + name: value for name, value in cells.items() if value is not None}


def _place(name: str) -> tuple[int, int, str, int]:
    kind, _, rest = name.partition(".")
    role, _, value = rest.rpartition(".")
    role, rank = (role, _VALUES.index(value)) if role and value in _VALUES else (rest, -1)
    return _ORDER.index(kind), ROLES.index(role) if role in ROLES else len(ROLES), role, rank
