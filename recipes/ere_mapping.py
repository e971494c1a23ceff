"""Which of Rich ERE's subtypes a MAVEN or `news` mention may be.

MAVEN's types are FrameNet's frames, and most are wider than a subtype: Motion is people, cargo and storms.
Such a type allows several answers, None among them, and the model-labelled passages teach the choice.
"""

ATTACK, PROTEST = "Conflict.Attack", "Conflict.Demonstrate"
DIE, INJURE, JAIL = "Life.Die", "Life.Injure", "Justice.Arrest-Jail"
PERSON, ARTIFACT = "Movement.Transport-Person", "Movement.Transport-Artifact"
MONEY, OWNERSHIP = "Transaction.Transfer-Money", "Transaction.Transfer-Ownership"
START, END, ELECT = "Personnel.Start-Position", "Personnel.End-Position", "Personnel.Elect"
MEET = "Contact.Meet"
CONTACT = ["Contact.Broadcast", "Contact.Contact", "Contact.Correspondence", MEET]
TRANSFER = [MONEY, OWNERSHIP, "Transaction.Transaction"]
VERDICT = ["Justice.Acquit", "Justice.Convict", "Justice.Sentence", "Justice.Fine", "Justice.Execute"]
COURT = ["Justice.Trial-Hearing", "Justice.Charge-Indict", "Justice.Sue", "Justice.Appeal"]

_ALLOWED: list[tuple[str, list[str | None]]] = [
    ("Attack Use_firearm Terrorism Violence Besieging", [ATTACK]),
    ("Hostile_encounter Military_operation Destroying Damaging Revenge Defending", [ATTACK, None]),
    ("Conquering", [ATTACK, OWNERSHIP, JAIL, None]),
    ("Protest", [PROTEST, None]),
    ("Death", [DIE]),
    ("Killing", [DIE, "Justice.Execute"]),
    ("Bodily_harm", [INJURE, ATTACK, None]),
    ("Catastrophe Committing_crime", [DIE, ATTACK, None]),
    ("Arrest", [JAIL]),
    ("Prison", [JAIL, "Justice.Sentence"]),
    ("Legal_rulings Rewards_and_punishments Criminal_investigation Legality", [*VERDICT, *COURT, None]),
    (
        "Judgment_communication Submitting_documents",
        [*COURT, "Contact.Broadcast", "Business.Declare-Bankruptcy", None],
    ),
    ("Extradition", ["Justice.Extradite", PERSON, "Justice.Charge-Indict"]),
    ("Releasing", ["Justice.Release-Parole", "Justice.Pardon", None]),
    ("Traveling", [PERSON, MEET]),
    (
        "Arriving Departing Escaping Motion Motion_directional Self_motion Bringing Sending Carry_goods Emptying "
        "Removing Placing Rescuing Kidnapping",
        [PERSON, ARTIFACT, None],
    ),
    ("Commerce_buy Commerce_sell Robbery Theft Renting", [OWNERSHIP]),
    ("Commerce_pay", [MONEY, None]),
    ("Giving Getting Receiving Supply Exchange Earnings_and_losses Expend_resource Cost", [*TRANSFER, None]),
    ("Come_together Social_event", [MEET, PROTEST, None]),
    (
        "Statement Telling Communication Expressing_publicly Reporting Request Warning Quarreling",
        [*CONTACT, None],
    ),
    ("Choosing Deciding", [ELECT, "Personnel.Nominate", START, None]),
    ("Change_of_leadership", [ELECT, START, END, ATTACK, PROTEST, None]),
    ("Employment Becoming_a_member GiveUp", [START, END, None]),
    ("Building Creating Manufacturing Create_artwork", ["Manufacture.Artifact", "Business.Start-Org", None]),
    ("Cause_to_amalgamate", ["Business.Merge-Org", None]),
    ("Openness", ["Business.Start-Org", "Business.End-Org", None]),
    ("Forming_relationships", ["Life.Marry", "Life.Divorce", None]),
]
_BY_TYPE = {name: allowed for names, allowed in _ALLOWED for name in names.split()}


def subtypes(maven_type: str | None) -> list[str | None]:
    """List the subtypes that a mention of this MAVEN type may have. None is an event outside Rich ERE."""
    return _BY_TYPE.get(maven_type or "", [None])


_ALLOWED_FOR_NEWS: list[tuple[str, list[str | None]]] = [
    ("Attack", [ATTACK]),
    ("Killing Death", [DIE]),
    ("Injury", [INJURE]),
    ("Kidnapping Rescue Displacement Deployment", [PERSON, None]),
    ("Crime", [ATTACK, ARTIFACT, *TRANSFER, None]),
    ("Arrest", [JAIL, "Justice.Extradite"]),
    ("Charge", ["Justice.Charge-Indict"]),
    ("Trial", [*COURT, None]),
    ("Verdict", [*VERDICT, None]),
    ("Sentence", [*VERDICT, JAIL, None]),
    ("Release", ["Justice.Release-Parole", "Justice.Pardon", None]),
    ("Lawsuit", ["Justice.Sue"]),
    ("Protest", [PROTEST]),
    ("Travel", [PERSON, ARTIFACT, None]),
    ("Election", [ELECT, None]),
    ("Appointment", [START, "Personnel.Nominate", ELECT]),
    ("Resignation Layoff", [END]),
    ("Meeting", [MEET, "Contact.Contact", "Contact.Correspondence"]),
    ("Statement", [*CONTACT, None]),
    ("Acquisition", [OWNERSHIP, "Business.Merge-Org"]),
    ("Closure", ["Business.End-Org", "Business.Declare-Bankruptcy"]),
    ("Payment", [MONEY]),
    ("Trade", [*TRANSFER, ARTIFACT]),
    ("Launch", ["Business.Start-Org", "Manufacture.Artifact", None]),
    ("Ceremony", ["Life.Marry", None]),
    (
        "Other",
        [
            "Life.Be-Born",
            "Life.Divorce",
            "Manufacture.Artifact",
            "Business.Start-Org",
            *TRANSFER,
            PERSON,
            ARTIFACT,
            None,
        ],
    ),
]


def subtypes_of_news(news_type: str | None) -> list[str | None]:
    """List the subtypes that a mention of a `news` type may be."""
    return next((allowed for names, allowed in _ALLOWED_FOR_NEWS if news_type in names.split()), [None])
