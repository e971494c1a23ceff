"""The page, in a real browser."""

from dataclasses import replace

import pytest

import corevent
from tests.display import chromium
from tests.reports.samples import FIRST, NEWS, article
from tests.reports.test_files import FORMULA, read_csv

pytestmark = [
    pytest.mark.skipif(not chromium.PROGRAM, reason="needs chromium on PATH"),
    pytest.mark.filterwarnings("ignore::corevent.CoreventWarning"),
]


@pytest.fixture(scope="module")
def tab():
    with chromium.launch() as browser:
        yield browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens the report of some documents. An error in the page, or a request by it, fails the test."""
    path, faults = tmp_path / "events.html", []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(documents=NEWS, width=1400):
        corevent.report(documents, path)
        tab.set_viewport_size({"width": width, "height": 850})
        tab.goto(path.as_uri())
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def kinds(page):
    return texts(page, "tbody .kind")


def test_filters_move_table_map_and_timeline_and_survive_a_reload(show):
    page = show()
    assert kinds(page) == ["Attack", "Killing", "Resignation", "Disaster", "Trial"]
    page.select_option("[name=country]", "PE")
    page.fill("[name=q]", "CAFE")
    assert kinds(page) == ["Trial"]
    page.fill("[name=q]", "disaster")
    page.reload()
    assert page.input_value("[name=country]") == "PE"
    assert kinds(page) == ["Disaster"]
    assert texts(page, "#map .dot title") == ["Lima. Disaster: quake"]
    assert texts(page, "#timeline .dot title") == ["Jun 2023. Disaster: quake"]
    page.click("#clear")
    page.fill("[name=from]", "2023-06-20")
    page.fill("[name=to]", "2024-03-05")
    assert kinds(page) == ["Attack", "Killing", "Disaster"]
    page.select_option("[name=type]", "Trial")
    assert page.locator(".empty:visible").all_text_contents() == ["No event matches these filters."] * 3


def test_the_map_and_the_timeline_choose_events(show):
    page = show()
    page.click("#map .dot[aria-label^=Lima]")
    assert texts(page, "tr[aria-current] .kind") == ["Disaster"]
    page.click("#map .dot.violence")
    assert "Disaster" not in kinds(page)
    page.click("#clear")
    box = page.locator("#timeline svg").bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 3)
    page.mouse.up()
    assert kinds(page) == ["Disaster"]


def test_an_event_shows_each_figure_its_neighbours_and_its_article(show):
    page = show()
    page.click("tbody tr:first-child")
    page.reload()
    assert texts(page, "details.killed .claim > b") == ["15", "12"]
    # The second article has a character that JavaScript counts twice.
    assert texts(page, "details.killed .role") == ["15 soldiers", "12 soldiers"]
    assert texts(page, ".source .trigger") == ["assault", "attacked"]
    assert texts(page, "aside .minor") == ["arrested: a driver", "wounded: A guard"]
    page.click(".source:last-child .link")
    assert texts(page, "dialog .text") == [FIRST.text]
    assert page.get_attribute("dialog a", "href") == "https://example.org/first"
    page.keyboard.press("Escape")
    page.click("tbody tr:has-text('Resignation')")
    assert texts(page, "section:has(> h3:text('What came before')) .kind") == ["Attack"]


def test_the_keyboard_sorts_chooses_and_closes(show):
    page = show()
    page.focus("th.date button")
    page.keyboard.press("Enter")
    assert kinds(page) == ["Disaster", "Attack", "Killing", "Resignation", "Trial"]
    page.focus("th.articles button")
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert texts(page, "aside h2 .kind") == ["Attack"]
    page.keyboard.press("Escape")
    page.press("#map .dot[aria-label^=Lima]", "Enter")
    assert texts(page, "aside h2 .kind") == ["Disaster"]
    assert page.locator("#map .dot:focus").count() == 1


def test_saved_rows_are_those_of_the_csv_report(show, tmp_path):
    page = show()
    page.select_option("[name=story]", "s2")
    with page.expect_download() as download:
        page.click("#save")
    corevent.report(NEWS, tmp_path / "events.csv")
    assert read_csv(download.value.path()) == [
        row for row in read_csv(tmp_path / "events.csv") if row["story"] == "s2"
    ]


def test_users_text_stays_text(show):
    markup = "</script><!--<img src=x> $script"
    page = show(
        [
            article(
                markup,
                None,
                f"{FORMULA} sued. {markup}",
                f"e {markup[:9]} sued; A {FORMULA}",
                url="javascript:1",
            )
        ]
    )
    page.click("tbody tr")
    page.click(".source .link")
    assert texts(page, "td.who") == [FORMULA]
    assert markup in page.inner_text("dialog .text")
    assert page.locator("img, td b, dialog a").count() == 0


def test_what_is_missing_is_said(show):
    page = show([article("a", None, "They met.", "e Meeting met")])
    assert [text[:9] for text in texts(page, ".empty:visible")] == ["No places", "No dates "]
    assert texts(page, "td.evidence") == ["They met."]
    assert "the articles have no events" in show([corevent.Document("It is blue.")]).inner_text("body")


def test_on_a_phone_nothing_overflows_and_an_event_fills_the_screen(show):
    page = show(width=390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("tbody tr:first-child")
    assert page.locator("aside").bounding_box()["width"] == 390
    page.click("aside .close")
    assert texts(page, "tbody :focus") == ["Attack"]


def test_a_long_table_is_drawn_in_parts_and_searched_whole(show):
    many = [
        replace(
            FIRST,
            id=f"copy-{n}x",
            story=f"s{n}",
            mentions=[replace(m, event=f"{m.event}{n}") for m in FIRST.mentions],
        )
        for n in range(150)
    ]
    page = show(many)
    assert (len(kinds(page)), texts(page, "#status")) == (100, ["300 main events"])
    assert page.locator("#timeline .bar").count() == 1
    page.fill("[name=q]", "copy-149x")
    assert kinds(page) == ["Attack", "Killing"]
