"""Small articles with their mentions marked in square brackets, and their times in braces."""

import re

from corevent import Argument, Document, Mention


def marked(id, date, written, when=None):
    """`when` is the value of the Time of the first mention."""
    text, mentions, times = "", [], []
    for part in re.split(r"(\[.*?\]|\{.*?\})", written):
        start, text = len(text), text + part.strip("[]{}")
        if part.startswith("["):
            mentions.append((start, len(text)))
        elif part.startswith("{") and when:
            times.append(Argument("Time", start, len(text), value=when))
    arguments = [tuple(times), *[()] * len(mentions)]
    found = [Mention(*span, chain=n, arguments=arguments[n]) for n, span in enumerate(mentions)]
    return Document(text, found, id=id, date=date)


QUAKE = (
    "A magnitude 6.4 [earthquake] struck {place} {{on Tuesday}}, [killing] {toll} people. Rescuers in {town} "
    "[searched] the rubble of collapsed houses for survivors, and thousands slept outdoors for fear of aftershocks. "
    "The governor, {governor}, [said] that the roads to the mountain villages were blocked by landslides."
)
ACEH = {"place": "Aceh province in Indonesia", "toll": 12, "town": "Takengon", "governor": "Zaini Abdullah"}
PERU = {"place": "the Arequipa region of Peru", "toll": 31, "town": "Chivay", "governor": "Yamila Osorio"}

quake = marked("quake", "2013-07-03", QUAKE.format(**ACEH), "2013-07-02")
update = marked(
    "update",
    "2013-07-04",
    "{Tuesday}'s magnitude 6.4 [earthquake] in Indonesia's Aceh province [killed] 15 people, and houses in Takengon "
    "lie in rubble. A nurse at the hospital [said] that she had no more bandages.",
    "2013-07-02",
)
brief = marked(
    "brief",
    "2013-07-03",
    "A strong [quake] shook Aceh, Indonesia, {on Tuesday} and [killed] at least 12 people near Takengon, where "
    "rescuers are looking for survivors.",
    "2013-07-02",
)
strike = marked(
    "strike",
    "2013-07-03",
    "Dock workers in Rotterdam began a [strike] over pensions on Monday. The union FNV [said] that no ship would "
    "be unloaded.",
)
walkout = marked(
    "walkout",
    "2013-07-04",
    "The [strike] of Rotterdam's dock workers, which the union FNV called on Monday over pensions, left forty ships "
    "waiting.",
)
ALL = [quake, update, brief, strike, walkout]


def ids(documents):
    return {each.id: (each.story, [mention.event for mention in each.mentions]) for each in documents}
