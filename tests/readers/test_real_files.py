import zipfile

import pytest

from lstmgui.kinds.text.batches import split
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import open_source
from lstmgui.tokens.tokenizers import encode_prompt, pieces
from tests.support import read_as_text


def test_the_penn_treebank_is_read_as_the_book_reads_it(data, tokens):
    train = read_as_text(open_source(data / "ptb.train.txt"))
    assert (len(train.ids), len(train.vocabulary), train.unknown_rate) == (929_589, 10_000, 0)
    assert tokens(train) == (data / "ptb.train.txt").read_text().replace("\n", "<eos>").split()
    test = read_as_text(open_source(data / "ptb.test.txt"), train.reading, train.vocabulary)
    assert (len(test.ids), test.unknown_rate) == (82_430, 0)


def test_the_first_batch_of_chapter_5(data):
    corpus = read_as_text(open_source(data / "ptb.train.txt"), TextReading(max_tokens=1000))
    stream, _ = split(corpus, 0)
    xs, ts, _ = stream.batch(10, 5, 0)
    assert len(corpus.vocabulary) == 418
    assert xs[[0, 1, 9]].tolist() == [[0, 1, 2, 3, 4], [42, 76, 77, 64, 78], [339, 359, 181, 328, 386]]
    assert ts[1].tolist() == [76, 77, 64, 78, 79]
    assert stream.iterations_per_epoch(10, 5) == 19


@pytest.mark.parametrize(("name", "V"), [("tinyshakespeare.txt", 65), ("names.txt", 27)])
def test_plain_files_are_read_by_character_and_untouched(data, tokens, name, V):
    corpus = read_as_text(open_source(data / name))
    assert len(corpus.vocabulary) == V
    assert "".join(tokens(corpus)) == (data / name).read_text()


def test_alice(data, tokens):
    corpus = read_as_text(open_source(data / "alice_11-0.txt"))
    text = "".join(tokens(corpus))
    assert text.startswith("ALICE’S ADVENTURES") and text.endswith("THE END\n")
    assert "Gutenberg" not in text and "\r" not in text
    ids, unknown = encode_prompt("'I'm late'", "char", corpus.vocabulary)
    assert ("".join(corpus.vocabulary[i] for i in ids), unknown) == ("‘I’m late’", [])


@pytest.mark.parametrize("name", ["bocchan.txt", "hashire_merosu.txt", "gingatetsudono_yoru.txt"])
def test_aozora_works_in_any_wrapping(data, tmp_path, read, tokens, name):
    corpus = read_as_text(open_source(data / name))
    text, raw = "".join(tokens(corpus)), (data / name).read_bytes().decode("cp932")
    assert not [
        mark for mark in ("《", "》", "｜", "［＃", "※", "〓", "底本", "青空文庫", "---") if mark in text
    ]
    assert len(text) + sum(removal.characters for removal in corpus.removed) == len(raw.replace("\r", ""))
    euc = raw.replace("～", "〜").encode("euc_jp")  # the same JIS character, as EUC-JP spells it
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.write(data / name, name)
    for saved in ((tmp_path / "work.zip").read_bytes(), raw.encode(), raw.encode("utf-16"), euc):
        assert tokens(read(saved)) == list(text)


def test_japanese_words_join_up_to_the_text(data, tokens):
    source = open_source(data / "hashire_merosu.txt")
    words = tokens(read_as_text(source, TextReading(tokenizer="word")))
    assert "メロス" in words
    assert "".join(pieces(words, "japanese")) == "".join(tokens(read_as_text(source)))
