"""A panel as SVG that any viewer draws alike.

Qt's generator does not clip a widget to its own edges, so each widget is drawn by itself, into a group
that does.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from lstmgui.ui.panels.cards import title_of
from lstmgui.ui.theme import colours, font

SVG = "http://www.w3.org/2000/svg"
XLINK = "http://www.w3.org/1999/xlink"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_of(panel: QWidget) -> bytes:
    ElementTree.register_namespace("xlink", XLINK)
    size = {"width": str(panel.width()), "height": str(panel.height())}
    root = Element("svg", size, xmlns=SVG, version="1.1", viewBox=f"0 0 {panel.width()} {panel.height()}")
    SubElement(root, "title").text = _legal(title_of(panel))
    definitions = SubElement(root, "defs")  # Qt's own viewer paints a clip that stands anywhere else
    SubElement(root, "rect", size, fill=colours().card)
    for number, (widget, shown) in enumerate(_layers(panel, panel, panel.rect())):
        if drawing := _drawing(widget, f"w{number}-"):
            place = widget.mapTo(panel, QPoint())
            box = zip(("x", "y", "width", "height"), shown.getRect(), strict=True)  # type: ignore[call-overload]
            SubElement(
                SubElement(definitions, "clipPath", id=f"w{number}"), "rect", {k: str(v) for k, v in box}
            )
            clipped = SubElement(root, "g", {"clip-path": f"url(#w{number})"})
            SubElement(clipped, "g", transform=f"translate({place.x()},{place.y()})").extend(drawing)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _layers(panel: QWidget, widget: QWidget, within: QRect) -> Iterator[tuple[QWidget, QRect]]:
    """From the back to the front, each with the part of the panel where it is seen."""
    shown = within & QRect(widget.mapTo(panel, QPoint()), widget.size())
    if not shown.isEmpty():
        yield widget, shown
        for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if child.isVisible() and not child.isWindow():
                yield from _layers(panel, child, shown)


def _legal(text: str) -> str:
    """XML cannot hold control characters, even escaped. Unicode has a picture of each."""
    return _NOT_XML.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def _drawing(widget: QWidget, prefix: str) -> list[Element]:
    """The widget without its children. `prefix` keeps its ids apart from the others'."""
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setResolution(widget.logicalDpiX())
    with QPainter(generator) as painter:
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag(0))  # a view has its own
    root = ElementTree.fromstring(_legal(bytes(buffer.data().data()).decode("utf-8", "replace")))
    _drop_text_clips(root)
    _tidy(root, prefix)
    return [each for each in root if each.tag not in ("title", "desc")]


def _drop_text_clips(root: Element) -> None:
    """Qt clips a text that overflows its box, and within another clip forgets to stop: all that follows
    would vanish. Such a clip gives way to the one before it."""
    meant: dict[str, str] = {}
    before = "none"
    for group in root.iterfind(f"{{{SVG}}}g/{{{SVG}}}g"):
        clip = group.get("clip-path", "none")
        drawn = {each.tag.removeprefix(f"{{{SVG}}}") for each in group.iter()} - {"g"}
        before = meant.setdefault(clip, before if drawn == {"text"} and clip != "none" else clip)
        if clip != before:
            group.set("clip-path", before)


def _tidy(element: Element, prefix: str) -> None:
    element.tag = element.tag.removeprefix(f"{{{SVG}}}")
    values = element.attrib
    for name, value in values.items():
        values[name] = prefix + value if name == "id" else value.replace("url(#", f"url(#{prefix}")
    values.pop("vector-effect", None)
    if family := values.get("font-family"):  # Qt leaves the names unquoted, and gives no generic one
        mono = family.startswith(font(mono=True).family())
        names = (f"'{name}'" for name in font(mono=mono).families())
        values["font-family"] = ", ".join((*names, "monospace" if mono else "sans-serif"))
    if element.tag == "image" and values.get("image-rendering") == "optimizeSpeed":
        values["style"] = "image-rendering:pixelated"  # a map's cells stay sharp in browsers too
    for child in list(element):
        _tidy(child, prefix)
        if child.tag in ("g", "defs") and not len(child):
            element.remove(child)
