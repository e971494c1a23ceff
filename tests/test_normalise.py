import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corevent.text.normalise import normalise
from corevent.text.words import split

LINES = Path(__file__).with_name("probes-layers.jsonl").read_text("utf-8").splitlines()
PROBES = {probe["id"]: probe["text"] for probe in map(json.loads, LINES)}


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (
            "at-\ntacked, at- tacked, AT-\r\n  TACKED, at\xad\ntacked",
            "attacked, attacked, ATTACKED, attacked",
        ),
        ("a thous-\nand were defenes-\ntrated and am- bushed", "a thousand were defenestrated and ambushed"),
        ("ﬂed 𝗮𝗿𝗿𝗲𝘀𝘁 ｋｉｌｌ kid\u200bnap\xadped", "fled arrest kill kidnapped"),
        ("won&#39;t &amp;quot;go&#x22; AT&amp;T kid&shy;nap &#64258;ed", 'won\'t "go" AT&T kidnap fled'),
        ("@crash_bot, kill@war.example and (https://a.example/bomb-attack?x=1).", "@, @ and (@)."),
        ("See www.attack.example or news.example.com/strike, @kill@war.example", "See @ or @, @"),
    ],
)
def test_text_is_made_plain(text, plain):
    assert normalise(text).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "pre- and post-war, in- or outside, two- to three-fold",
        "a 14 - year - old in 1990-\n1991",
        "rebel-\nheld, government- backed, Zelensky-\nbacked, anti-\nAmerican",
        "R&D; Q&A &notaname; 5 @ $3, @5 and/or Amazon.com",
        "café ½ m² № “x” … ™",
    ],
)
def test_other_text_is_left_alone(text):
    assert normalise(text).text == text


SPELLINGS = {
    "attacked": ["at-\ntacked", "at&shy;tacked", "𝗮𝘁𝘁𝗮𝗰𝗸𝗲𝗱", "&#97;t-\ntacke&#100;", "attacked"],
    "fled": ["ﬂed", "f\u2060led", "fled"],
    "'": ["&#39;", "&amp;apos;"],
    "@": ["@a_b", "http://a.example/b?c&amp;d"],
}
spelt_words = st.sampled_from([(word, each) for word, spellings in SPELLINGS.items() for each in spellings])


@given(st.lists(spelt_words), st.sampled_from([" ", "\n", "\u200b \ufeff", "&nbsp;"]))
def test_offsets_point_into_the_user_s_own_text(pairs, space):
    text = space + space.join(spelling for _, spelling in pairs)
    words = split(text)
    assert words.strings == [word for word, _ in pairs]
    assert [text[a:b] for a, b in zip(words.starts, words.ends, strict=True)] == [each for _, each in pairs]


@pytest.mark.parametrize(
    ("probe", "plain"),
    [
        ("hyphenated", PROBES["hyphenated"].replace("-\n", "")),
        ("joined-hyphen", "Gunmen kidnapped two nurses. The kidnapping lasted a week."),
        ("ligatures", "Thousands fled after the river flooded the valley."),
        ("zero-width", "Gunmen kidnapped two nurses."),
        ("styled-letters", "Police arrested the mayor."),
        ("entities", "The mayor won't resign."),
    ],
)
def test_a_probe_gives_the_events_of_its_plain_text(extractor, probe, plain):
    found, wanted = (
        [(normalise(each.text).text, each.type, each.realis, each.chain) for each in extractor(text).mentions]
        for text in (PROBES[probe], plain)
    )
    assert found == wanted != []


def test_an_entity_hides_no_negation(extractor):
    assert [(each.text, each.realis) for each in extractor(PROBES["entities"]).mentions] == [
        ("resign", "Other")
    ]


def test_an_address_holds_no_mention(extractor):
    assert extractor(PROBES["handles"]).mentions == ()
    assert extractor("@attack https://a.example/killed bomb@war.example", threshold=0).mentions == ()
