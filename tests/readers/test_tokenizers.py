import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstmgui.errors import UserError
from lstmgui.readers.decoding import normalise
from lstmgui.tokens import tokenizers
from lstmgui.tokens.tokenizers import LONGEST_WORD, TOKENIZERS, encode_prompt, pieces, tokenize
from lstmgui.tokens.vocabulary import Vocabulary, visible

TEXTS = st.text() | st.text(" \n\r\"'.,-_ab1猫がe\u0301") | st.text("xあ。", min_size=60)


@pytest.mark.parametrize(
    ("tokenizer", "text", "expected"),
    [
        ("char", "e\u0301 b\r\n", ["é", " ", "b", "\n"]),
        ("space", " You say,  hi\n\nok", ["You", "say,", "hi", "<eos>", "<eos>", "ok"]),
        (
            "word",
            "Don’t pay 3.50--it's <unk>...\n",
            ["Don’t", "pay", "3.50", "--", "it's", "<unk>", "...", "\n"],
        ),
        ("word", "'well-known' हिन्दी 猫と", ["'", "well-known", "'", "हिन्दी", "猫", "と"]),
        ("japanese", "　猫が<unk>走る。 \n犬", ["　", "猫", "が", "<unk>", "走る", "。", "\n", "犬"]),
    ],
)
def test_tokens(tokenizer, text, expected):
    assert tokenize(text, tokenizer) == expected


@pytest.mark.parametrize(
    ("tokenizer", "text"),
    [
        ("word", "\"Stop!\" she said (twice). \"It's the boys' boat, 'Otter'.\"\n‘Why?’ It cost $3—or 5%."),
        ("space", "the cat sat .\nit was n't <unk>\n"),
        ("japanese", "「猫が New York を走る」と言った。\n　次の日。"),
        ("char", "a b\n\tc"),
    ],
)
def test_pieces_read_as_the_language_is_written(tokenizer, text):
    assert "".join(pieces(tokenize(text, tokenizer), tokenizer)) == text


def test_japanese_that_came_split_is_joined_without_spaces():
    assert "".join(pieces(tokenize("猫 が 走る 。\n", "space"), "space")) == "猫が走る。\n"


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(text=TEXTS)
def test_any_text_gives_short_tokens_that_lose_nothing_and_stream(tokenizer, text):
    tokens = tokenize(text, tokenizer)
    assert all(0 < len(token) <= LONGEST_WORD for token in tokens)
    written = pieces(tokens, tokenizer)
    assert "".join("".join(written).split()) == "".join(normalise(text).split())
    assert all(pieces(tokens[:end], tokenizer) == written[:end] for end in range(len(tokens)))
    encode_prompt(text, tokenizer, Vocabulary(tokens))


def test_unknown_prompt_tokens_are_named_once():
    prompt = "a yak a gnu yak"
    assert encode_prompt(prompt, "space", Vocabulary(["a"])) == ([0, 0], ["yak", "gnu"])
    assert encode_prompt(prompt, "space", Vocabulary(["a", "<unk>"])) == ([0, 1, 0, 1, 1], ["yak", "gnu"])
    assert encode_prompt("", "space", Vocabulary(["a"])) == ([], [])


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_typed_quotes_find_the_vocabularys(tokenizer):
    curly, straight = "“‘No,’ I don’t,” (“ever”)", '"\'No,\' I don\'t," ("ever")'
    for corpus, prompt in ((curly, straight), (straight, curly)):
        vocabulary = Vocabulary(list(dict.fromkeys(tokenize(corpus, tokenizer))))
        ids, unknown = encode_prompt(prompt, tokenizer, vocabulary)
        assert ("".join(pieces([vocabulary[i] for i in ids], tokenizer)), unknown) == (corpus, [])


def test_a_vocabulary_is_a_value():
    vocabulary = Vocabulary(["‘", "’", "it’s", "<unk>"])
    assert [vocabulary.id_of(token) for token in ("‘", "'", "it's", "its")] == [0, 1, 2, None]
    assert (len(vocabulary), vocabulary[2], vocabulary.unknown_id) == (4, "it’s", 3)
    assert pickle.loads(pickle.dumps(vocabulary)) == vocabulary != Vocabulary(["‘"])
    with pytest.raises(AttributeError):
        vocabulary.tokens = ()


def test_every_token_can_be_seen():
    assert visible("a b\n\t") == "a␣b↵⇥"
    assert visible("\0\u200b\u3000\ufe0f") == r"\x00\u200b□\ufe0f"
    assert visible("<b>=1+1猫\\") == "<b>=1+1猫\\"


def test_without_janome_the_message_says_how_to_get_it(monkeypatch):
    tokenizers._janome.cache_clear()
    monkeypatch.setitem(sys.modules, "janome.tokenizer", None)
    with pytest.raises(UserError, match="pip install janome"):
        tokenize("猫", "japanese")


def test_slow_libraries_wait_until_they_are_needed(pytestconfig):
    code = "import sys, lstmgui.data.builtin, lstmgui.kinds.text.kind; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath, text=True)
    assert not {"chardet", "pooch", "requests", "janome", "PySide6"} & set(loaded.split())
