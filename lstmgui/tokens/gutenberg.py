"""What Project Gutenberg puts around a work.

Each section is (its kind, a clue that spares ordinary text the pattern, the pattern). Its length is
bounded, and shorter than a block, so works joined into one file all survive.
"""

from lstmgui.i18n import mark

HEADER = mark("Project Gutenberg header")
FOOTER = mark("Project Gutenberg footer")

_START = r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG"
_END = r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
_MARKER_REST = r"(?:[^*]{0,300}\*\*\*)?[^\n]*"  # a long title wraps onto a second line
_SAME_BOOK = rf"(?:(?!{_START}).)"
_NEWSLETTER = r"about\s+new\s+e[Bb]ooks\."

FIRST_EDITION = [
    (
        HEADER,
        "START OF TH",
        rf"^(?:[^\n]{{0,200}}Project Gutenberg(?:(?!{_END}).){{0,5000}}?)?{_START}{_MARKER_REST}\n*",
    ),
    (
        FOOTER,
        "END OF TH",
        rf"^\n{{0,20}}(?:End of (?:the |this )?Project Gutenberg.{{0,400}}?)? *{_END}{_MARKER_REST}"
        rf"(?:{_SAME_BOOK}{{0,30000}}?(?:{_NEWSLETTER}|\Z))?\n*",
    ),
]

# Until about 2003 the licence was "the small print", and came before the work. The work had no markers.
_SMALL_PRINT_END = r"^ *\*(?:END[* ]THE )?SMALL PRINT!(?:[^\n]{0,100}\*END\*| FOR PUBLIC DOMAIN)[^\n]*"
_LAST_LINE = (
    r"[ *]{0,10}(?i:(?:The )?End of (?:the |this )?Project Gutenberg"
    r"(?:['’]s |(?:-tm)? (?:E-?text|E-?Book|Edition)\b))"
)
_REST_OF_PARAGRAPH = r"[^\n]{0,200}(?:\n[^\n]{1,200}){0,4}(?=\n\n|\n?\Z)"
_CREDITS = (
    r"(?: *(?i:Produced by |(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced|scanned) by "
    rf"|(?:The )?Project Gutenberg(?:['’]s)? E-?text of ){_REST_OF_PARAGRAPH}\n*){{0,2}}"
)
_OLD_FOOTER = rf"^\n{{0,20}}{_LAST_LINE}(?:{_REST_OF_PARAGRAPH}|[^\n]{{0,200}}$)\n*"
_NOT_A_WORK = rf"(?:(?!{_START}|{_END}|^{_LAST_LINE}).)"

SECTIONS = [
    (
        HEADER,
        "START OF TH",
        rf"^(?:[^\n]{{0,200}}Project Gutenberg{_NOT_A_WORK}{{0,5000}}?)? *{_START}"
        rf"{_MARKER_REST}\n*{_CREDITS}",
    ),
    (
        HEADER,
        "*END",
        rf"^[^\n]{{0,200}}(?:Project Gutenberg|Copyright laws are changing){_NOT_A_WORK}{{0,25000}}?"
        rf"{_SMALL_PRINT_END}$(?=\s*\S)\n*{_CREDITS}",
    ),
    (
        FOOTER,
        "END OF TH",
        rf"^\n{{0,20}}(?:End of (?:[Tt]he |this )?Project Gutenberg{_SAME_BOOK}{{0,400}}?)? *{_END}"
        rf"{_MARKER_REST}(?:{_SAME_BOOK}{{0,30000}}?(?:{_NEWSLETTER}|{_SMALL_PRINT_END}|\Z))?\n*",
    ),
    *((FOOTER, clue, _OLD_FOOTER) for clue in ("Gutenberg", "GUTENBERG")),
    (
        FOOTER,
        "SMALL PRINT!",
        rf"^[ *]*START\*+THE SMALL PRINT!{_NOT_A_WORK}{{0,25000}}?{_SMALL_PRINT_END}\n*",
    ),
]
