"""Photograph the page of the example story for the manual: `python -m docs.images.make_screenshot`.

It needs the dev extra and chromium on PATH. The fonts are Inter and Charis SIL where they are installed.
"""

import io
from pathlib import Path

import corevent
from corevent.display.html import write_page
from tests.display import chromium

IMAGES = Path(__file__).parent
STORY = IMAGES.parent.parent / "examples" / "story.txt"


def main() -> None:
    """Write page-light.png and page-dark.png, with the pointer on the event that has most mentions."""
    (document,) = corevent.load().pipe(corevent.read(STORY))
    html = io.StringIO()
    write_page([document], html)
    longest = document.chains.index(max(document.chains, key=len))
    with chromium.launch() as browser:
        for theme in ("light", "dark"):
            page = browser.new_page(color_scheme=theme, device_scale_factor=1.5)
            page.set_content(html.getvalue())
            page.set_viewport_size({"width": 1120, "height": 300})
            text = page.locator(".text").bounding_box()
            page.set_viewport_size({"width": 1120, "height": round(text["y"] + text["height"]) + 20})
            page.add_style_tag(content=f".corevent .events {{ max-height: {text['height']}px }}")
            page.locator(f'mark[data-event="{longest}"]').first.hover()
            page.screenshot(path=IMAGES / f"page-{theme}.png")


if __name__ == "__main__":
    main()
