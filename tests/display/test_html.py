"""The page as a browser shows it."""

import io
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from corevent import Document, Mention
from corevent.display.html import notebook_html, write_comparison, write_page
from corevent.scoring.mistakes import differences
from tests.display import chromium
from tests.display.samples import MARKED_UP, SPELT_MARKUP, STORY, TANGLED
from tests.formats.samples import RAID


def write_pairs(pairs, stream):
    pairs = list(pairs)
    write_comparison(zip(pairs, differences(pairs), strict=True), stream)


def html(write, items):
    stream = io.StringIO()
    write(iter(items), stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def browser():
    if not chromium.PROGRAM:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)  # The default of 5 seconds is too short for a loaded machine.
    with chromium.launch() as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML as a file. The test fails if the page asks for anything more, or reports an error."""
    page = browser.new_page(viewport={"width": 1200, "height": 700})
    file, faults = tmp_path / "page.html", []
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))

    def visit(content):
        file.write_text(content, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


def marked(page, state=":not(.off)"):
    return page.locator(f"article:not([hidden]) mark{state}").all_text_contents()


def style(locator, name, part=None):
    return locator.evaluate("(e, [name, part]) => getComputedStyle(e, part)[name]", [name, part])


def test_the_page_is_right_in_any_encoding():
    assert "&#26481;&#20140; \\ud83d" in html(write_page, [Document("東京 \ud83d")])
    assert html(write_page, [STORY, TANGLED]).isascii()


def test_pointing_or_tabbing_lights_a_chain(visit):
    page = visit(html(write_page, [STORY]))
    page.locator("mark").nth(1).hover()
    assert marked(page, ".lit") == ["attacked", "attack"]
    expect(page.locator("button.lit")).to_contain_text("attacked, attack")
    page.mouse.move(0, 0)
    assert marked(page, ".lit") == []
    page.locator(".key summary").focus()
    for lit in (["attacked", "attack"], ["attacked", "attack"], ["killed"]):
        page.keyboard.press("Tab")
        assert marked(page, ".lit") == lit
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="killed")).to_be_focused()


def test_chains_have_colours_and_labels_need_none(visit):
    page = visit(html(write_page, [STORY]))
    attacked, attack, killed, leave = page.locator("mark").all()
    assert style(attacked, "background") == style(attack, "background") != style(killed, "background")
    assert (style(killed, "borderBottomStyle"), style(leave, "borderBottomStyle")) == ("solid", "dashed")
    tag = page.get_by_role("note", name="leave: event 2, Departing, Other, score 0.70")
    assert style(tag, "content", "::after") == '"Departing · Other"'


def test_the_list_jumps_to_each_mention_in_turn(visit):
    text = "A fire began." + "\nNothing happened." * 4000 + " The blaze ended."
    mentions = [Mention(2, 6, chain=0), Mention(len(text) - 12, len(text) - 7, chain=0)]
    page = visit(html(write_page, [Document(text, mentions)]))
    for place in (0, 1, 0):
        page.get_by_role("button", name="fire, blaze").click()
        expect(page.locator("mark").nth(place)).to_be_in_viewport()
        expect(page.locator("mark").nth(1 - place)).not_to_be_in_viewport()


def test_filters_combine_and_clear(visit):
    page = visit(html(write_page, [STORY, TANGLED]))
    page.get_by_label("Type").select_option(label="Attack")
    assert marked(page) == ["attacked", "attack", "shot"]
    page.get_by_label("Score from").fill("0.9")
    assert marked(page) == ["attacked", "shot"]
    page.get_by_label("Realis").select_option(label="Actual")
    assert marked(page) == ["attacked"]
    expect(page.locator("#status")).to_have_text("Showing 1 mention in 1 document")
    expect(page.locator(".events li:visible")).to_have_count(1)
    expect(page.get_by_role("link", name="tangled")).to_be_hidden()
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#status")).to_have_text("9 mentions in 2 documents")
    assert marked(page, ".off") == []


def test_a_thousand_documents_are_indexed_and_only_those_in_view_are_laid_out(visit):
    page = visit(html(write_page, [replace(STORY, id=f"day {n}") for n in range(999)] + [TANGLED]))
    assert page.locator(".types tbody tr").all_text_contents()[:2] == ["Attack1,999", "Departing999"]
    drawn = "marks => marks.filter(mark => mark.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.locator("mark").evaluate_all(drawn) < 100
    page.locator("a", has_text="day 700").click()
    expect(page.locator("h2", has_text="day 700")).to_be_in_viewport()
    page.locator(".types button", has_text="Cancel").click()
    assert marked(page) == ["called", "off"]
    expect(page.locator("#status")).to_have_text("Showing 1 mention in 1 document")


def test_a_comparison_sets_the_sides_level_and_filters_to_the_mistakes(visit):
    first, second, killed, _ = STORY.mentions
    predicted = STORY.with_mentions([Mention(0, 6), first, second, replace(killed, type="Death")])
    page = visit(html(write_pairs, [(STORY, predicted), (TANGLED, TANGLED)]))
    left, right = (line.bounding_box() for line in page.locator(".line", has_text="Troops").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    page.locator("mark").first.hover()
    assert marked(page, ".lit") == ["attacked", "attack"]
    page.get_by_label("Show").select_option(label="all mistakes (3)")
    assert marked(page) == ["Rebels", "killed", "killed", "leave"]
    expect(page.locator("#status")).to_have_text("Showing 3 mistakes in 1 document")
    expect(page.locator(".key")).to_contain_text("not judged")
    page.get_by_label("Show").select_option(label="miss (1)")
    assert marked(page) == ["leave"]


@pytest.mark.parametrize(
    "content",
    [
        lambda: html(write_page, [MARKED_UP]),
        lambda: html(write_pairs, [(MARKED_UP, MARKED_UP)] * 2),
        lambda: notebook_html(MARKED_UP),
    ],
    ids=["page", "comparison", "notebook"],
)
def test_users_text_ids_and_labels_stay_text(visit, content):
    page = visit(content())
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert page.locator(".line").first.text_content() == f"{SPELT_MARKUP} fled {SPELT_MARKUP}"
    assert page.locator("article h2").first.text_content() == SPELT_MARKUP
    assert page.locator(".tag").first.get_attribute("data-label") == f"{SPELT_MARKUP} · {SPELT_MARKUP}"


def test_copying_gives_the_text_alone(visit):
    page = visit(html(write_page, [STORY]))
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.text > div'))")
    page.keyboard.press("ControlOrMeta+C")
    page.locator("textarea").press("ControlOrMeta+V")
    expect(page.locator("textarea")).to_have_value(STORY.text)


def test_a_narrow_window_does_not_scroll_sideways(visit):
    long = Document("x" * 300, [Mention(0, 200, type="Y" * 200)], id="z" * 200)
    for content in (html(write_page, [long, STORY]), html(write_pairs, [(long, long), (STORY, STORY)])):
        page = visit(content)
        page.set_viewport_size({"width": 340, "height": 2000})
        for part in ("html", "article"):
            assert page.locator(part).first.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_page_follows_a_dark_theme(visit):
    page = visit(html(write_page, [STORY]))
    light = style(page.locator("body"), "color")
    page.emulate_media(color_scheme="dark")
    assert (light, style(page.locator("mark").first, "color")) == ("rgb(28, 32, 38)", "rgb(230, 232, 236)")


def test_no_documents_and_empty_documents(visit):
    expect(visit(html(write_page, [])).locator("#status")).to_have_text("0 mentions in 0 documents")
    page = visit(html(write_page, [Document(""), Document("Calm.")]))
    expect(page.locator("article header")).to_contain_text(["no events", "no events"])


def test_views_in_one_notebook_keep_apart(visit):
    page = visit(f"<meta charset=utf-8><mark id=host>mine</mark>{notebook_html(STORY)}{notebook_html(STORY)}")
    first, second = page.locator("article").all()
    second.get_by_role("button", name="attacked").click()
    expect(second.locator(".tag").first).to_be_focused()
    assert (first.locator("mark.lit").count(), second.locator("mark.lit").count()) == (0, 2)
    assert page.locator("[id]").count() == 1
    assert style(page.locator("#host"), "backgroundColor") == "rgb(255, 255, 0)"


def test_arguments_are_listed_and_lit_and_relations_lead_to_the_text(visit):
    page = visit(html(write_page, [RAID]))
    assert page.locator(".events h3").all_text_contents() == ["Main events", "Other events"]
    first = page.locator(".events li").first
    assert first.locator("dd").all_text_contents() == [
        "Gunmen",
        "a checkpoint",
        "Gao ML",
        "Tuesday 2024-03-05",
    ]
    page.locator("mark", has_text="killing").hover()
    assert page.locator("[data-of].lit").all_text_contents() == ["Gunmen", "twelve soldiers"]
    before = page.locator(".relations", has_text="Before")
    expect(before.locator("p")).to_have_text("0 attacked → 1 killing → 2 fled")
    before.get_by_role("button", name="fled").click()
    expect(page.locator(".tag").nth(2)).to_be_focused()
    page.get_by_label("Salience from").fill("0.95")
    assert marked(page) == ["attacked", "attack"]


def test_every_count_follows_the_filter(visit):
    mixed = STORY.with_mentions(
        [replace(STORY.mentions[0], realis="Generic", score=0.946), *STORY.mentions[1:]]
    )
    page = visit(html(write_page, [mixed, TANGLED]))
    page.get_by_label("Realis").select_option(label="Actual")
    assert page.locator(".types tbody tr:visible").all_text_contents() == ["Attack1", "Killing1"]
    assert page.locator(".documents tbody tr:visible td").all_text_contents()[1:] == [
        "2",
        "Attack 1, Killing 1",
    ]
    expect(page.locator(".summary").first).to_have_text("2 events, 2 mentions")
    expect(page.locator(".events button").first).to_have_text("0 attack Attack · Actual")
    assert style(page.locator("mark").first, "borderBottomStyle") == "none"
    page.get_by_label("Realis").select_option(label="Generic")
    page.get_by_label("Score from").fill("0.95")
    assert marked(page) == ["attacked"]


@pytest.mark.parametrize("width", [1200, 390])
def test_clicks_on_one_spot_go_through_the_mentions_of_one_event(visit, width):
    line = "A fire began, and people fled.\n" + "Nothing happened.\n" * 30
    starts = range(0, 6 * len(line), len(line))
    mentions = [
        each for at in starts for each in (Mention(at + 2, at + 6, chain=0), Mention(at + 25, at + 29))
    ]
    page = visit(html(write_page, [Document(line * 6, mentions), STORY]))
    page.set_viewport_size({"width": width, "height": 700})
    button = page.get_by_role("button", name="fire")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for place in range(6):
        page.mouse.click(box["x"] + 60, box["y"] + 10)
        expect(page.locator(".tag").nth(2 * place)).to_be_focused()
        assert width == 390 or button.bounding_box()["y"] == pytest.approx(box["y"], abs=1)


def test_every_field_can_be_reached(visit):
    fields = {f"column {n}": n for n in range(12)} | {"long": "word " * 40 + "end", "tags": ["a"]}
    page = visit(html(write_page, [replace(STORY, extra=fields)]))
    page.get_by_text("8 more fields").click()
    assert page.locator("article header dd:visible").all_text_contents()[-3:] == [
        "11",
        fields["long"],
        '["a"]',
    ]


def test_a_reload_keeps_the_filter_and_the_place_and_there_is_a_way_back(visit):
    page = visit(html(write_page, [TANGLED] * 9 + [replace(STORY, id=f"day {n}") for n in range(40)]))
    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_label("Type").select_option(label="Killing")
    page.get_by_role("link", name="day 20").click()
    page.reload()
    expect(page.get_by_label("Type")).to_have_value("killing")
    expect(page.locator("h2", has_text="day 20")).to_be_in_viewport()
    page.get_by_role("link", name="Index").click()
    expect(page.locator("nav")).to_be_in_viewport()


def test_the_index_takes_two_tabs_and_the_arrow_keys(visit):
    page = visit(html(write_page, [replace(STORY, id=f"day {n}") for n in range(40)]))
    page.get_by_label("Score from").focus()
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="day 1", exact=True)).to_be_focused()
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".tag").first).to_be_focused()
