"""The manual's links and pictures are there, its cells are short, and it names controls as on screen."""

import re
from pathlib import Path

import polib
import pytest

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
MOST_WORDS_IN_A_CELL = 40
JAPANESE_CHARACTERS_IN_A_WORD = 2.5


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """Each link into the repository, as its file and its anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def table_cells(page):
    for row in re.findall(r"^\|.*", prose(page), flags=re.MULTILINE):
        yield from re.split(r"(?<!\\)\|", row)


def words_in(cell):
    """Japanese has no spaces, so its words are estimated from its characters."""
    japanese = r"[\u3000-\u9fff]"
    others = re.sub(japanese, " ", cell).split()
    return len(others) + len(re.findall(japanese, cell)) / JAPANESE_CHARACTERS_IN_A_WORD


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_cell_of_a_table_holds_a_paragraph(page):
    assert [cell for cell in table_cells(page) if words_in(cell) > MOST_WORDS_IN_A_CELL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_resolves(page):
    broken = [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked_to():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {file.resolve() for file in [*DOCS.glob("*.md"), *DOCS.glob("pictures/*")]} - linked == set()


@pytest.mark.parametrize("name", ["guide.ja.md", "first-steps.ja.md"])
def test_the_japanese_pages_quote_the_catalogues(name):
    on_screen = {
        re.sub(r"\(&\w\)", "", entry.msgstr)
        for catalogue in (ROOT / "resources" / "translations" / "ja").glob("*.po")
        for entry in polib.pofile(str(catalogue))
    }
    bold = re.findall(r"\*\*(.+?)\*\*", prose(DOCS / name))
    # A link's arrow is added to its translated name.
    names = {part.replace("\\|", "|").strip("‹› ") for path in bold for part in path.split(" ▸ ")}
    assert names and names - on_screen == set()
