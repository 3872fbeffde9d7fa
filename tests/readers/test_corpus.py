from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.errors import UserError
from lstmgui.kinds.text.kind import TextReading
from lstmgui.progress import Cancelled
from lstmgui.readers.source import Source, typed_source
from lstmgui.tokens.tokenizers import LONGEST_WORD, TOKENIZERS
from lstmgui.tokens.vocabulary import Vocabulary
from tests.support import read_as_text

JAPANESE = "山の上に、小さな駅がありました。\n"


def test_ids_follow_first_appearance(read):
    corpus = read("you say goodbye and i say hello.", "word")
    assert corpus.vocabulary.tokens == ("you", "say", "goodbye", "and", "i", "hello", ".", "\n")
    assert corpus.ids.tolist() == [0, 1, 2, 3, 4, 1, 5, 6, 7]
    assert corpus.counts.tolist() == [1, 2, 1, 1, 1, 1, 1, 1]
    assert (corpus.ids.dtype, corpus.unknown_rate, corpus.answers, corpus.period) == (np.int32, 0, None, 1)


@pytest.mark.parametrize("tokenizer", ["word", "space", "japanese"])
@pytest.mark.parametrize("ending", ["", " ", " \r\n", "\n\n\n", "\n \t"])
def test_how_the_file_ends_changes_no_words(read, tokenizer, ending):
    clean, saved = read("one\ntwo\n", tokenizer), read("one \ntwo" + ending, tokenizer)
    assert (saved.vocabulary, saved.ids.tolist()) == (clean.vocabulary, clean.ids.tolist())


@pytest.mark.parametrize(
    ("text", "asked", "used"),
    [
        ("the <unk> rose N points\n<unk> fell\n", "auto", "space"),
        ("A rare word becomes <unk> in this book.\n", "auto", "char"),
        ("emma\nolivia\nava\n", "auto", "char"),
        (JAPANESE, "auto", "char"),
        (JAPANESE, "word", "japanese"),
        (JAPANESE, "space", "japanese"),
        ("山 の 上 に 、 小さな 駅 が あり まし た 。\n", "space", "space"),
        ("山上有一个小车站，火车每天只来两次。\n", "word", "char"),
        ("บนภูเขามีสถานีรถไฟเล็กๆ\n", "space", "char"),
        ("ACGT" * 100, "word", "char"),
        ("산 위에 작은 역이 있었습니다.\n", "word", "word"),
    ],
)
def test_the_tokenizer_suits_the_text(read, text, asked, used):
    corpus = read(text, asked)
    assert corpus.reading.tokenizer == used
    assert read_as_text(corpus.source, corpus.reading).ids.tolist() == corpus.ids.tolist()


@pytest.mark.parametrize("tokenizer", ["word", "space"])
def test_a_late_paragraph_without_spaces_is_no_word(read, tokenizer):
    corpus = read("Plain words. " * 2000 + JAPANESE.strip() * 20, tokenizer)
    assert max(map(len, corpus.vocabulary)) == len("words." if tokenizer == "space" else "words")


@given(words=st.lists(st.sampled_from([*"abcdef", "<unk>"]), min_size=1), cap=st.integers(2, 8))
def test_the_cap_keeps_the_commonest(tokens, words, cap):
    corpus = read_as_text(typed_source(" ".join(words)), TextReading(tokenizer="space", max_vocabulary=cap))
    words = [*words, "<eos>"]
    kept = set(words)
    if len(kept) > cap:
        kept = {"<unk>", *dict(Counter(word for word in words if word != "<unk>").most_common(cap - 1))}
    expected = [word if word in kept else "<unk>" for word in words]
    assert tokens(corpus) == expected
    assert corpus.vocabulary.tokens == tuple(dict.fromkeys(expected))
    assert corpus.unknown_rate == sum(word not in kept for word in words) / len(words)


def test_a_capped_text_gives_the_same_ids_through_its_own_vocabulary(read):
    corpus = read("don't go go don’t don’t", "space", max_vocabulary=3)
    again = read_as_text(corpus.source, corpus.reading, corpus.vocabulary)
    assert corpus.ids.tolist() == again.ids.tolist() == [0, 1, 1, 0, 0, 2]
    assert corpus.unknown_rate == again.unknown_rate == 1 / 6


def test_a_text_is_mapped_onto_a_models_vocabulary(read):
    text = "it's a yak <unk>"
    replaced = read(text, "space", Vocabulary(["<eos>", "<unk>", "a", "it’s"]))
    assert (replaced.ids.tolist(), replaced.unknown_rate) == ([3, 2, 1, 1, 0], 1 / 5)
    dropped = read(text, "space", Vocabulary(["<eos>", "a", "it’s", "unused"]))
    assert (dropped.ids.tolist(), dropped.unknown_rate) == ([2, 1, 0], 2 / 5)
    assert dropped.counts.tolist() == [1, 1, 1, 0]
    with pytest.raises(UserError, match="none of the tokens"):
        read(JAPANESE, "space", Vocabulary(["<eos>", "<unk>", "a"]))


@pytest.mark.parametrize("content", ["", " \n\t\r\n\u3000", b"\xef\xbb\xbf", "［＃改ページ］\n"])
@pytest.mark.parametrize("tokenizer", ["auto", "space"])
def test_blank_text_is_refused(read, content, tokenizer):
    with pytest.raises(UserError, match="has no text"):
        read(content, tokenizer)


def test_binary_bytes_and_a_single_token_are_refused(read):
    with pytest.raises(UserError, match="binary"):
        read_as_text(Source("a.bin", bytes(range(256)), "file"))
    with pytest.raises(UserError, match="only one token"):
        read("a")


@pytest.mark.parametrize(
    "reading", [{"tokenizer": "bpe"}, {"max_tokens": -1}, {"max_vocabulary": 1}, {"max_vocabulary": 10**9}]
)
def test_impossible_settings_are_refused(read, reading):
    with pytest.raises(UserError):
        read("some text", **reading)


@pytest.mark.parametrize("tokenizer", ["char", "space"])
def test_max_tokens_stops_before_the_rest_is_read(read, tokens, tokenizer):
    broken_at_the_end = b"a b c\n" * 200_000 + b"\xff\xff"
    corpus = read(broken_at_the_end, tokenizer, encoding="utf-8", max_tokens=3)
    assert tokens(corpus) == list(corpus.vocabulary) == list("a b" if tokenizer == "char" else "abc")


def test_progress_rises_and_can_cancel():
    source, shares = typed_source("a b c d\n" * 200_000), []
    read_as_text(source, TextReading(tokenizer="space", max_vocabulary=3), report=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert np.diff(shares).max() < 0.15

    def cancel_halfway(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_as_text(source, report=cancel_halfway)


@pytest.mark.parametrize("tokenizer", ["auto", *TOKENIZERS])
@given(text=st.text(st.characters()))
def test_any_text_can_be_read_and_read_again(tokenizer, text):
    corpus = read_as_text(typed_source(f"a {text} z"), TextReading(tokenizer=tokenizer))
    assert list(dict.fromkeys(corpus.ids.tolist())) == list(range(len(corpus.vocabulary)))
    assert max(map(len, corpus.vocabulary)) <= LONGEST_WORD
    for vocabulary in (None, corpus.vocabulary):
        assert read_as_text(corpus.source, corpus.reading, vocabulary).ids.tolist() == corpus.ids.tolist()


@given(content=st.binary())
def test_any_file_is_read_or_refused_with_a_message(read, content):
    try:
        assert len(read(content).ids) >= 2
    except UserError as error:
        assert "text.txt" in str(error)
