"""What the table needs to know of event types, in every inventory that the embedded model has."""

import re

from corevent.document import Chain, label_key

_FAMILIES = {
    "violence": "Attack Kidnapping Protest Hostile_encounter Military_operation Terrorism Use_firearm Violence "
    "Besieging Conflict.Attack Conflict.Demonstrate",
    "killed": "Killing Death Life.Die",
    "injured": "Injury Bodily_harm Life.Injure",
    "hazard": "Disaster Accident Illness Damage Catastrophe Incident Damaging Destroying",
    "justice": "Crime Investigation Arrest Charge Trial Verdict Sentence Release Lawsuit Committing_crime "
    "Criminal_investigation Legal_rulings Prison Robbery Theft Justice",
    "politics": "Election Appointment Resignation Legislation Ban Meeting Agreement Deployment "
    "Change_of_leadership Sign_agreement Personnel Contact.Meet",
    "business": "Acquisition Layoff Closure Payment Trade MarketMove Launch Commerce_buy Commerce_sell "
    "Commerce_pay Business Transaction Manufacture",
}
_FAMILY = {label_key(label): name for name, labels in _FAMILIES.items() for label in labels.split()}
# Where an inventory has no type for a death or an injury, the trigger tells.
_CASUALTIES = {
    "killed": re.compile(r"kill(?:s|ed|ing)?|die[sd]?|dead|deaths?|fatalit(?:y|ies)|perished|murdered|slain"),
    "injured": re.compile(r"injur(?:e[sd]?|ing|y|ies)|wound(?:s|ed|ing)|hurt"),
}
TOLLS = tuple(_CASUALTIES)


def family(type: str | None) -> str | None:
    """Name the group that a type belongs to, if any. Rich ERE's subtypes follow their types."""
    return _FAMILY.get(label_key(type)) or _FAMILY.get(label_key(type.partition(".")[0])) if type else None


def toll_of(chain: Chain) -> str | None:
    """Say whether an event's patients are "killed" or "injured"."""
    if chain.type is not None:
        return name if (name := family(chain.type)) in TOLLS else None
    words = [mention.text.lower() for mention in chain.mentions]
    return next((toll for toll, word in _CASUALTIES.items() if any(map(word.fullmatch, words))), None)


def is_harmful(chain: Chain) -> bool:
    """Say whether an event is of a kind that has a toll, as an attack does and an election does not."""
    return family(chain.type) in ("violence", "hazard") or (chain.type is None and toll_of(chain) is None)
