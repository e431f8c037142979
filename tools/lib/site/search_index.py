"""Writes the text that search.js looks through: each section of the built pages, as a reader first
sees it. A folded part is a hint or an answer, so its text is left out."""

import json
from html.parser import HTMLParser
from pathlib import Path

HEADINGS = {"h1", "h2", "h3"}
INLINE = {"a", "code", "em", "span", "strong", "sub", "sup"}


class Sections(HTMLParser):
    def __init__(self, page: Path) -> None:
        super().__init__()
        self.page = page
        self.found: list[dict[str, str]] = []
        self.in_main = False
        self.folds = 0
        self.field = "text"

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.in_main |= tag == "main"
        self.folds += tag == "details"
        if tag in HEADINGS and self.in_main and not self.folds:
            url = f"{self.page}#{dict(attrs).get('id', '')}"
            self.found.append({"url": url, "heading": "", "text": ""})
            self.field = "heading"

    def handle_endtag(self, tag: str) -> None:
        self.in_main &= tag != "main"
        self.folds -= tag == "details" and self.folds > 0
        if tag in HEADINGS:
            self.field = "text"
        if tag not in INLINE:
            self.handle_data(" ")

    def handle_data(self, data: str) -> None:
        if self.found and self.in_main and not self.folds:
            self.found[-1][self.field] += data


def write(site: Path, pages: list[Path]) -> None:
    index = []
    for page in pages:
        sections = Sections(page)
        sections.feed((site / page).read_text("utf-8"))
        for section in sections.found:
            fields = section | {"page": sections.found[0]["heading"]}
            index.append({name: " ".join(text.split()) for name, text in fields.items()})
    # A script, because a page that is opened from a file may not fetch JSON.
    (site / "searchindex.js").write_text(f"window.search.sections = {json.dumps(index)};\n")
