"""A translator reads a typed question as its corpus spells it."""

import pytest

from lstmgui.kinds.pairs.codec import PairCodec, PairSizes
from lstmgui.tokens.tokenizers import tokenize
from lstmgui.tokens.vocabulary import Vocabulary


def codec_of(corpus, tokenizer):
    tokens = dict.fromkeys([*tokenize(corpus, tokenizer), "<unk>", "<bos>", "<eos>"])
    return PairCodec(Vocabulary(list(tokens)), tokenizer, PairSizes(20, 20))


@pytest.mark.parametrize(
    ("typed", "corpus", "tokenizer"),
    [
        ("She can't play tennis.", "she can 't play tennis .", "space"),
        ("She can’t play tennis.", "she ca n't play tennis .", "space"),
        ("she can 't play tennis .", "She can't play tennis.", "space"),
        ("she can't play TENNIS", "She can't play tennis", "word"),
        ("She can't", "she can't", "char"),
        ("彼女はテニスができない。", "彼女 は テニス が でき な い 。", "space"),
    ],
)
def test_case_and_spacing_follow_the_corpus(typed, corpus, tokenizer):
    codec = codec_of(corpus, tokenizer)
    ids, unknown = codec.question(typed)
    assert (codec.tokens(ids), unknown) == (tokenize(corpus, tokenizer), [])


@pytest.mark.parametrize(
    ("typed", "read", "unknown"),
    [
        ("The carpet.", "the <unk> .", ["carpet"]),
        ("the to day", "the <unk> <unk>", ["to", "day"]),
        ("3.14", "<unk>", ["3.14"]),
        ("Bill bill Car", "Bill bill car", []),
    ],
)
def test_words_stay_whole_and_known_ones_stay_as_typed(typed, read, unknown):
    codec = codec_of("the car pet today 3 . 14 bill Bill", "space")
    ids, found_unknown = codec.question(typed)
    assert (codec.tokens(ids), found_unknown) == (read.split(), unknown)
