"""The prose of a web page, or of a page of an EPUB."""

import re
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.decoding import normalise
from lstmgui.readers.reading import MENDING_EDITION
from lstmgui.readers.source import Source

_DECLARATION = r"\s*<\?xml[^>]*>"
_START = re.compile(rf"(?is)(?:{_DECLARATION})?(?:\s*<!--.{{0,1000}}?-->){{0,5}}\s*<(?:!doctype\s+)?html\b")
_NOT_PROSE = " | ".join(
    [
        *(f"//{tag}" for tag in ("head", "script", "style", "noscript", "template", "svg", "iframe")),
        *(f"//{tag}" for tag in ("nav", "button", "select", "textarea", "rt", "rp")),
        "//*[@hidden or @role='navigation' or @role='doc-pagebreak' or @class='pagenum']",
        "//footer[not(ancestor::blockquote)]",
        "//div[@class='notation_notes' or @id='card']",  # Aozora Bunko's
    ]
)
# As plain blocks, these get no bullets, indents or padded columns.
_BLOCKS = ("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "section", "details", "center", "hr")
_END_TAGS = re.compile(r"(?i)</(?:body|html)\s*>")
_CONTROL_CODES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # which lxml refuses to move


def is_page(start: str) -> bool:
    return bool(_START.match(start))


def prose_of(page: str, source: Source) -> str:
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig
    from lxml import etree, html

    # The page has been decoded already, whatever encoding it declares.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True, no_network=True)
    markup = re.sub(f"^{_DECLARATION}", "", page)
    as_a_browser = source.edition >= MENDING_EDITION
    if as_a_browser:
        markup = _END_TAGS.sub("", markup)  # or the parser would leave out what follows them
    try:
        tree = html.document_fromstring(markup.encode(), parser)
    except etree.ParserError:  # it is empty
        return ""
    if as_a_browser:
        _remove_control_codes(tree)
        _open_head(tree)
    for element in tree.xpath(_NOT_PROSE):
        if element is not tree:
            element.drop_tree()
    for element in tree.iter(*_BLOCKS):
        element.tag = "div"
    for cell in tree.iter("td", "th"):
        cell.tag = "span"
        cell.tail = " "
    for picture in tree.xpath("//img[@class='gaiji']"):  # Aozora Bunko's, of a character: write it as a note
        picture.tail = re.sub(r"^※\((.*)\)$", r"※［＃\1］", picture.get("alt", "")) + (picture.tail or "")
    try:
        if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
            raise RecursionError  # the parser gave up for the same reason
        text = Inscriptis(tree, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    except RecursionError:
        message = tr(
            "The tags of {name} are nested too deeply. Copy its text and paste it.", name=source.name
        )
        raise UserError(message) from None
    lines = "\n".join(line.rstrip() for line in normalise(text).replace("\xad", "").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip("\n") + "\n" if lines.strip() else ""


def _remove_control_codes(tree: Any) -> None:
    """Those that are white space leave a space."""

    def without(text: str) -> str:
        return _CONTROL_CODES.sub(lambda code: " " if code[0].isspace() else "", text)

    for element in tree.iter():
        if element.text and _CONTROL_CODES.search(element.text):
            element.text = without(element.text)
        if element.tail and _CONTROL_CODES.search(element.tail):
            element.tail = without(element.tail)


def _open_head(tree: Any) -> None:
    """Where a page leaves out <body>, the parser puts its first sections into <head>."""
    for title in tree.xpath("//title"):
        title.drop_tree()
    for head in tree.xpath("//head"):
        head.tag = "div"
