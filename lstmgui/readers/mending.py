"""Putting right UTF-8 that was read as Windows-1252 or Latin-1, which turns café into cafÃ©."""

import re

_LATER_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# How a character of UTF-8 looks when it is misread. ftfy is slow, so it sees only the lines that have one.
_SUSPECT = re.compile(f"[\xc2-\xf4]{_LATER_BYTE}")


def mended(text: str) -> str:
    # A suspect starts with a letter of Latin-1, and this is the quickest way to see that there is none.
    if text.isascii() or text.encode("latin-1", "ignore").isascii():
        return text
    if not _SUSPECT.search(text):
        return text
    return "\n".join(map(_mended_line, text.split("\n")))


def _mended_line(line: str) -> str:
    if not _SUSPECT.search(line):
        return line
    import ftfy

    return ftfy.fix_encoding(line)


def browser_codec(encoding: str) -> str:
    """Browsers let through the five bytes that Windows-1252 leaves undefined. Misread UTF-8 needs them."""
    if encoding.lower() not in ("windows-1252", "cp1252"):
        return encoding
    import ftfy.bad_codecs  # noqa: F401 (importing it registers the codec)

    return "sloppy-windows-1252"
