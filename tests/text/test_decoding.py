"""However a text was saved, it gives the same tokens."""

import unicodedata

import pytest

from lstmgui.errors import UserError
from lstmgui.text import decoding

ENGLISH = "“Café au lait,” said Zoë — it wasn’t naïve.\nThe waiter brought two cups and a jug of milk.\n"
JAPANESE = "山の上に、小さな駅がありました。\n電車が来るのは朝の七時〜八時だけです。パンも売っています。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
CASES = [(ENGLISH, encoding) for encoding in [*UNICODE, "utf-16-le", "utf-16-be", "cp1252"]] + [
    (JAPANESE, encoding) for encoding in [*UNICODE, "shift_jis", "cp932", "euc_jp", "iso2022_jp"]
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "encoding"), CASES, ids=[encoding for _, encoding in CASES])
def test_every_encoding_and_line_end(read, tokens, text, encoding, line_end):
    saved = text.replace("\n", line_end).encode(encoding)
    corpus = read(saved)
    assert tokens(corpus) == list(text)
    assert tokens(read(saved, encoding=corpus.reading.encoding)) == list(text)


@pytest.mark.parametrize("text", [ENGLISH, JAPANESE])
def test_decomposed_accents_are_composed(read, tokens, text):
    assert tokens(read(unicodedata.normalize("NFD", text))) == list(text)


def test_invisible_leftovers_make_no_difference(read, tokens):
    joined = "\ufeff" + ENGLISH.replace(" ", "\xa0") + "\ufeff" + ENGLISH.replace("\n", "\u2028") + "\x1a"
    assert tokens(read(joined)) == list(ENGLISH * 2)


def test_a_late_accent_decides_the_encoding(read):
    corpus = read(("The waiter brought two cups.\n" * 20_000 + "Then the café closed.\n").encode("cp1252"))
    assert "é" in corpus.vocabulary


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
def test_a_file_cut_inside_a_character_loses_only_that(read, tokens, encoding):
    assert tokens(read((JAPANESE + "猫").encode(encoding)[:-1])) == list(JAPANESE)


def test_a_chosen_encoding_is_used_or_refused_by_name(read, tokens):
    assert tokens(read("é!", encoding="cp1252")) == list("Ã©!")
    with pytest.raises(UserError, match="not valid utf-8"):
        read(JAPANESE.encode("cp932"), encoding="utf-8")
    for name in ("klingon", "hex", ""):
        with pytest.raises(UserError, match="no encoding called"):
            read(ENGLISH, encoding=name)


@pytest.mark.parametrize("encoding", decoding.ENCODINGS)
def test_the_offered_encodings_exist(read, tokens, encoding):
    assert tokens(read("plain".encode(encoding), encoding=encoding)) == list("plain")


@pytest.mark.parametrize("tokenizer", ["char", "word", "space"])
@pytest.mark.parametrize("line_end", ["\r\n", " "])
def test_blocks_leave_no_seams(read, tokens, monkeypatch, tokenizer, line_end):
    text = unicodedata.normalize("NFD", ENGLISH.replace("\n", line_end) * 300)
    whole = tokens(read(text, tokenizer))
    monkeypatch.setattr(decoding, "BLOCK", 1009)
    assert tokens(read(text, tokenizer)) == whole


def test_an_endless_word_is_not_cut_before_an_accent(read, tokens):
    assert tokens(read("a" + "e\u0301" * 200_000)) == ["a"] + ["é"] * 200_000
