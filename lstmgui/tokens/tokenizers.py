"""From text to tokens and back."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers import scripts
from lstmgui.readers.decoding import normalise
from lstmgui.tokens.spacing import OPENING, spaced_words, spaced_words_and_punctuation
from lstmgui.tokens.vocabulary import END_OF_LINE, UNKNOWN, Vocabulary

TOKENIZERS = {
    "char": mark("Characters"),
    "word": mark("Words and punctuation"),
    "space": mark("Split at spaces (the book's)"),
    "japanese": mark("Japanese words"),
}
LONGEST_WORD = 50  # characters; a longer run is no word, and is split further

_CURLY = {'"': "“”", "'": "‘’"}


def check_tokenizer(tokenizer: str) -> None:
    if tokenizer not in TOKENIZERS:
        message = tr(
            "There is no tokenizer called {name}. Choose one of {names}.",
            name=tokenizer,
            names=", ".join(TOKENIZERS),
        )
        raise UserError(message)


def line_end(tokenizer: str) -> str:
    """The token that stands for the end of a line."""
    return END_OF_LINE if tokenizer == "space" else "\n"


def tokenize(text: str, tokenizer: str) -> list[str]:
    """The tokens of a prompt: as in a corpus, but its last line stays open."""
    check_tokenizer(tokenizer)
    text = normalise(text.encode("utf-8", "replace").decode())
    return [token for part in parts(text, tokenizer) for token in split_part(part, tokenizer)]


def parts(text: str, tokenizer: str) -> Iterable[str]:
    """Normalised text in parts that are each quick to split: janome takes a sentence at a time."""
    if tokenizer != "japanese":
        return [text]
    *lines, open_line = text.split("\n")
    trimmed = "\n".join([*map(str.rstrip, lines), open_line])
    return re.findall(r"[^\n。]{1,1000}[\n。]?|[\n。]", trimmed)


def split_part(text: str, tokenizer: str) -> list[str]:
    if tokenizer == "char":
        return list(text)
    if tokenizer == "word":
        return _word_pattern().findall(text)
    tokens = text.replace("\n", f" {END_OF_LINE} ").split() if tokenizer == "space" else [*_japanese(text)]
    if max(map(len, tokens), default=0) <= LONGEST_WORD:
        return tokens
    split = _word_pattern().findall
    return [word for token in tokens for word in (split(token) if len(token) > LONGEST_WORD else [token])]


def pieces(tokens: Iterable[str], tokenizer: str) -> list[str]:
    """Each token as running text has it. A piece depends on earlier tokens only, so text can stream."""
    written = ["\n" if token == END_OF_LINE else token for token in tokens]
    if tokenizer == "space":
        return list(spaced_words(written))
    if tokenizer == "word":
        return list(spaced_words_and_punctuation(written))
    return written


def encode_prompt(text: str, tokenizer: str, vocabulary: Vocabulary) -> tuple[list[int], list[str]]:
    """A prompt's ids, and its distinct unknown tokens. Those become <unk>, or else are left out."""
    typed = tokenize(text, tokenizer)
    curled = _curled(normalise(text), typed)
    ids = []
    unknown = []
    for token, curly in zip(typed, curled, strict=True):
        # A book in curly quotes may hold a stray straight one, which the model has hardly seen.
        found = vocabulary.id_of(curly if curly in vocabulary else token)
        if found is None:  # a Japanese keyboard types １２ for 12
            found = vocabulary.id_of(unicodedata.normalize("NFKC", token))
        if found is None:
            unknown.append(token)
            found = vocabulary.unknown_id
        if found is not None:
            ids.append(found)
    return ids, list(dict.fromkeys(unknown))


def _curled(text: str, tokens: list[str]) -> list[str]:
    """The tokens with each straight quote made opening or closing, by what precedes it in the text."""

    def curls() -> Iterator[str]:
        curl = ""
        end = -1
        for quote in re.finditer("[\"']", text):
            before = curl if quote.start() == end else text[quote.start() - 1 : quote.start()]
            opens = not before.strip() or before in OPENING
            curl = _CURLY[quote[0]][0 if opens else 1]
            end = quote.end()
            yield curl

    quotes = curls()
    return [re.sub("[\"']", lambda _: next(quotes), token) for token in tokens]


@cache
def _word_pattern() -> re.Pattern[str]:
    marks = f"[{scripts.marks()}]"
    letter = rf"[^\W_{scripts.UNSPACED}]"
    joint = rf"['’_-](?={letter})|(?<=\d)[.,:](?=\d)"  # don't, well-known, 3.14
    more = f"{{0,{LONGEST_WORD - 1}}}"
    # The first form is a short cut for plain words, which are most of any text.
    return re.compile(
        rf"[A-Za-z]{{1,{LONGEST_WORD}}}+(?=[ \n,.])|{UNKNOWN}|{END_OF_LINE}"
        rf"|{letter}(?:{letter}|{marks}|{joint}){more}|\.{{2,3}}|--|\n|\S{marks}{more}"
    )


def _japanese(text: str) -> Iterator[str]:
    """White space within a line stays, as tokens: nothing else says where a Japanese text has it."""
    analyser = _janome()
    # Janome would glue quotes to the signs beside them, and differently for straight and curly ones.
    for index, run in enumerate(re.split(rf"([\s\"'“”‘’]|{UNKNOWN}|{END_OF_LINE})", text)):
        if index % 2:
            yield run
        elif run:
            yield from analyser.tokenize(run, wakati=True)


@cache
def _janome() -> Any:
    try:
        from janome.tokenizer import Tokenizer
    except ImportError:
        message = tr(
            "Japanese words need janome, the optional extra “ja”. Run “pip install janome” in the app's "
            "Python environment, or read the text by characters."
        )
        raise UserError(message) from None
    return Tokenizer(wakati=True)
