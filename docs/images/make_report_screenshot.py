"""Photograph the report of the example articles: `python -m docs.images.make_report_screenshot`.

It needs the dev extra and chromium on PATH. The fonts are Inter and Charis SIL where they are installed.
"""

import argparse
import tempfile
from pathlib import Path

import corevent
from corevent.reports.gathering import news_extractor
from tests.display import chromium

IMAGES = Path(__file__).parent
ARTICLES = IMAGES.parent.parent / "examples" / "articles"


def main() -> None:
    """Write report-light.png and report-dark.png, with the attack that most articles tell of chosen."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a model's folder, in place of the embedded model")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "events.html")
        rows = corevent.report(ARTICLES, path, extractor=news_extractor(parser.parse_args().model)).rows
        chosen = max(
            rows,
            key=lambda row: (
                row["type"] == "Attack",
                row["latitude"] is not None,
                row["articles"],
                row["killed"] or 0,
            ),
        )
        with chromium.launch() as browser:
            for theme in ("light", "dark"):
                size = {"width": 1360, "height": 820}
                page = browser.new_page(color_scheme=theme, viewport=size, device_scale_factor=1.5)
                page.goto(path.as_uri())
                page.locator("tbody tr").filter(has_text=chosen["what"]).filter(
                    has_text=chosen["where"]
                ).first.click()
                page.screenshot(path=IMAGES / f"report-{theme}.png")


if __name__ == "__main__":
    main()
