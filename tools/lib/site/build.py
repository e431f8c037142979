"""Builds the site with mdBook. Run by tools/site, in the workbook's top folder.

mdBook prints every page of a book, lists it in the contents and leads to it with Next. So the site
is a book without the debriefs, and they are copied into it from a second book.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import gather
import search_index

HERE = Path(__file__).parent
SITE = Path("build/site").absolute()


def address(start: str, kind: str) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if not re.fullmatch(start + r"[\w.~:/?#@!$&'()*+,;=%\[\]-]+", text):
            raise argparse.ArgumentTypeError(f"give {kind}, with any space written as %20")
        return text

    return checked


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/site", description="Builds the handouts into a static site in build/site/."
    )
    parser.add_argument("--no-solutions", action="store_true", help="leave out the debriefs")
    parser.add_argument(
        "--clone-url",
        metavar="URL",
        type=address("(?!-)", "an address that git can clone"),
        help="where readers clone the workbook from",
    )
    parser.add_argument(
        "--download-url",
        metavar="URL",
        type=address("https?://", "an address that starts with https:// or http://"),
        help="where readers download the tarball that tools/package makes",
    )
    return parser.parse_args()


def build_book(pages: dict[Path, str], chapters: list[Path], output: Path) -> None:
    with tempfile.TemporaryDirectory() as book:
        for name in ("book.toml", "site.css", "navigation.js", "search.js"):
            shutil.copy(HERE / name, book)
        gather.write_source(Path(book, "src"), pages, chapters)
        ran = subprocess.run(
            ["mdbook", "build", book, "--dest-dir", output], capture_output=True, check=False
        )
    if ran.returncode != 0:
        sys.exit(f"tools/site: mdBook failed:\n{ran.stderr.decode()}")


def main() -> None:
    chosen = options()
    handouts = gather.handouts()
    if not handouts:
        sys.exit("tools/site: handouts/ holds no pages. Restore it from where you got it.")
    debriefs = [] if chosen.no_solutions else sorted(Path("solutions").glob("*/README.md"))

    start, last = Path("index.md"), [Path("debriefs.md")] if debriefs else []
    pages = {page: page.read_text("utf-8") for page in handouts + debriefs}
    pages[start] = gather.start_page(chosen.clone_url, chosen.download_url)
    pages |= {page: gather.list_of_debriefs(pages, debriefs) for page in last}

    build_book(pages, [start, *handouts, *last], SITE)
    search_index.write(SITE, [page.with_suffix(".html") for page in [start, *handouts]])
    if debriefs:
        with tempfile.TemporaryDirectory() as second:
            build_book(pages, [start, *gather.interleaved(handouts, debriefs), *last], Path(second))
            shutil.copytree(Path(second, "solutions"), SITE / "solutions")
    print("\n==> Open build/site/index.html, or copy build/site/ to a web server.")


if __name__ == "__main__":
    main()
