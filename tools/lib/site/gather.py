"""Turns this workbook's pages and figures into the folder that mdBook reads, with the contents."""

import html
import json
import os
import re
import shlex
import shutil
import sys
from itertools import groupby
from pathlib import Path
from string import Template

# Code is matched only so as to pass over it: `f[i](x)` is no link.
LINK = re.compile(r"```.*?```|`[^`]*`|!?\[([^\]]*)\]\(([^)#:]+)(?:#[^)]*)?\)", re.DOTALL)


def handouts() -> list[Path]:
    """In reading order: the syllabus, the primer, the other pages that are no lab's, the labs."""
    return sorted(
        Path("handouts").glob("*.md"),
        key=lambda page: (
            page.stem != "syllabus",
            page.stem != "primer",
            page.stem[0].isdigit(),
            page.stem,
        ),
    )


def interleaved(handouts: list[Path], debriefs: list[Path]) -> list[Path]:
    """Puts each debrief after its own handout, so that its Previous and Next lead to handouts."""
    place = {page.stem: index for index, page in enumerate(handouts)}
    return sorted(
        handouts + debriefs,
        key=lambda page: place.get(page.parent.name if page in debriefs else page.stem, len(place)),
    )


def links_to(chapters: list[Path], pages: dict[Path, str]) -> str:
    titles = (pages[page].partition("\n")[0].lstrip("# ") for page in chapters)
    return "".join(f"- [{title}]({page})\n" for title, page in zip(titles, chapters))


def part_of(page: Path) -> str:
    """The title that `clinic list` puts above the page's lab, if it has one."""
    file, number = Path("labs/parts.json"), re.match("[0-9]+", page.name)
    if not number or not file.exists():
        return ""
    try:
        for part in json.loads(file.read_bytes()):
            if part["first"] <= int(number[0]) <= part["last"]:
                return re.sub(r"(?a)[^\w ]", lambda sign: f"&#{ord(sign[0])};", part["title"])
    except (ValueError, KeyError, TypeError):
        sys.exit(f"tools/site: {file} is damaged. build/clinic list says how.")
    return "More labs"


def contents(chapters: list[Path], pages: dict[Path, str]) -> str:
    groups = "".join(
        (f"\n# {part}\n\n" if part else "\n---\n\n") + links_to(list(group), pages)
        for part, group in groupby(chapters, part_of)
    )
    return "# Contents\n" + groups.removeprefix("\n---\n")


def list_of_debriefs(pages: dict[Path, str], debriefs: list[Path]) -> str:
    warning = "Each debrief shows its lab's solution. Open it once you have passed the lab."
    return f"# After you pass\n\n{warning}\n\n{links_to(debriefs, pages)}"


def start_page(clone_url: str | None, download_url: str | None) -> str:
    publisher = "from your instructor, or from whoever sent you to this site"
    download = f'from <a href="{html.escape(download_url or "")}">the download address</a>'
    syllabus = "The [syllabus](handouts/syllabus.md) says what each lab needs, and its time."
    return Template(Path(__file__).with_name("index.md").read_text("utf-8")).substitute(
        where_to_download=download if download_url else publisher,
        clone_url=shlex.quote(clone_url or "ADDRESS"),
        where_to_clone="" if clone_url else f"Get the repository's `ADDRESS` {publisher}.",
        syllabus=syllabus if Path("handouts/syllabus.md").exists() else "",
    )


def for_site(page: Path, text: str, published: set[Path]) -> str:
    def checked(link: re.Match[str]) -> str:
        """A student's copy may lack the lab that a page refers to."""
        if link[2] is None:
            return link[0]
        if Path(os.path.normpath(page.parent / link[2])) not in published:
            return link[1]
        return link[0].replace("README.md", "index.md")  # as mdBook renames it

    return LINK.sub(checked, text).replace("```cuda\n", "```cpp\n")


def write_source(folder: Path, pages: dict[Path, str], chapters: list[Path]) -> None:
    """Writes the chapters alone. They may link to any of the pages."""
    folders = {page.parent for page in chapters} - {Path()}
    figures = {figure for each in folders for figure in each.glob("**/*.svg")}
    for path in {*chapters, *figures}:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if path in figures:
            shutil.copy(path, folder / path)
        else:
            (folder / path).write_text(for_site(path, pages[path], {*pages, *figures}), "utf-8")
    (folder / "SUMMARY.md").write_text(contents(chapters, pages), "utf-8")
