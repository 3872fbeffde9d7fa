"""Reading questions and answers, however they were saved."""

import numpy as np
import pytest

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.kinds.pairs.codec import PairCodec, PairSizes
from lstmgui.kinds.pairs.corpus import read_pairs
from lstmgui.kinds.pairs.layouts import looks_like_pairs
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.kinds.series.corpus import holds_series
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.readers.source import Source
from tests.readers.test_tables import workbook

PAIRS = [("red fox", "赤い狐"), ('a "big", old owl', "梟"), ("eel", "鰻、うなぎ")]
TABS = "".join(f"{question}\t{answer}\n" for question, answer in PAIRS)
CSV = 'English,日本語\nred fox,赤い狐\n"a ""big"", old owl",梟\neel,鰻、うなぎ\n'


def source(text, name="pairs.txt", answers=None, encoding="utf-8"):
    return Source(name, text.encode(encoding), "file", answers=answers and source(answers, "answers.txt"))


def read(text, name="pairs.txt", answers=None, model=None, **reading):
    return read_pairs(source(text, name, answers), PairReading(**reading), model)


def form_of(pairs):
    return PairCodec(pairs.vocabulary, pairs.reading.tokenizer, pairs.sizes)


def listed(pairs):
    text = form_of(pairs).text
    return [(text(pairs.question(k)), text(pairs.answer(k))) for k in range(pairs.count)]


@pytest.mark.parametrize(
    "given",
    [
        {"text": TABS},
        {"text": "\ufeff\n" + TABS.replace("\n", " \t\r\n\r\n").replace("\t赤", "\t\t 赤").rstrip()},
        {"text": TABS.replace('a "big", old owl', '"a ""big"", old owl"')},
        {"text": CSV, "name": "pairs.csv"},
        {"text": 'a;b\nred fox;赤い狐\n"a ""big"", old owl";梟\n;\neel;鰻、うなぎ', "name": "PAIRS.CSV"},
        {"text": "\n".join(q for q, _ in PAIRS) + "\n\n\n", "answers": "\r\n".join(a for _, a in PAIRS)},
        {
            "text": "id\tja\ten\n" + "".join(f"1\t{a}\t{q}\n" for q, a in PAIRS),
            "pairs": "table",
            "question_column": "en",
            "answer_column": "ja",
        },
        {
            "text": TABS.replace("\n", "\tCC-BY\n"),
            "pairs": "table",
            "question_column": "1",
            "answer_column": "2",
        },
    ],
)
def test_every_way_of_saving_gives_the_same_pairs(given):
    pairs, clean = read(**given), read(TABS)
    assert listed(pairs) == PAIRS and pairs.sizes == PairSizes(S=16, T=6)
    assert pairs.vocabulary == clean.vocabulary and pairs.ids.tolist() == clean.ids.tolist()


def test_the_answers_file_has_an_encoding_of_its_own():
    answers = "猫が走る。犬も走る。\n鳥が空を飛んでいます。\n" * 10
    questions = Source("en.txt", b"run\nfly\n" * 10, "file", answers=source(answers, encoding="cp932"))
    pairs = read_pairs(questions, PairReading())
    assert listed(pairs)[1] == ("fly", "鳥が空を飛んでいます。")
    assert read_pairs(questions, pairs.reading).ids.tolist() == pairs.ids.tolist()


@pytest.mark.parametrize("text", ["16+75_91 \n5+607_612\n1+1  _2  \n", "16+75_91\r\n5+607_612\r\n1+1_2"])
def test_the_books_spaces_are_characters_even_where_an_editor_took_them_away(text):
    pairs = read(text)
    assert "".join(pairs.vocabulary[token] for token in pairs.ids) == "16+75_91 5+607_6121+1  _2  "
    assert "".join(pairs.vocabulary) == "16+75_9 02" and pairs.sizes == PairSizes(5, 3, padded=True)
    assert form_of(pairs).question("1+1 _") == (pairs.question(2).tolist(), [])
    assert form_of(pairs).answer("2") == (pairs.answer(2).tolist(), [])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"text": "a\tb\n\nc\nd\te\n"}, "Line 3 of pairs.txt has no answer"),
        ({"text": "a_b\nc_  \n"}, "Line 2 of pairs.txt has no answer"),
        ({"text": "a\tb\n\tc\n"}, "Line 2 of pairs.txt has no question"),
        ({"text": "a\tb\nc\td\te\n"}, "Line 2 of pairs.txt has 3 columns"),
        ({"text": "\nJust prose.\nMore of it.\n"}, "line 2 has no answer"),
        ({"text": "a\nb\nc\n", "answers": "x\ny\n"}, "pairs.txt has a line 3, and answers.txt has ended"),
        ({"text": "a\n", "answers": "x\ny\n"}, "answers.txt has a line 2"),
        ({"text": 'q,a\n"two\nlines",b\nc\n', "name": "t.csv"}, "Line 4 of t.csv has no answer"),
        ({"text": "q,a\nwell, then,b\n", "name": "t.csv"}, "Line 2 of t.csv has more cells"),
        ({"text": "id,x,y\n1,b,c\n", "name": "t.csv"}, "by number: id, x, y"),
        ({"text": "a\tb\n" + "x" * 501 + "\ty\n"}, "question on line 2 .* 501 tokens, and the limit is 500"),
        ({"text": "a_" + "y" * 501}, "answer on line 1 .* 501 tokens"),
        ({"text": "a\tb\n" + "word " * 100_000}, "Line 2 of pairs.txt is far too long"),
        ({"text": " \n"}, "no text"),
    ],
)
def test_a_fault_is_named_with_its_line(given, cause):
    with pytest.raises(UserError, match=cause):
        read(**given)


def test_too_many_pairs_are_refused_unless_only_the_first_are_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAIRS", 10)
    with pytest.raises(UserError, match="more than 10 pairs"):
        read("ab\tc\n" * 11)
    assert read("ab\tc\n" * 11, max_tokens=8).count == 2


def test_sentences_go_by_word_and_each_side_keeps_its_commonest():
    pairs = read("the cat sat .\tle chat dort .\nthe dog sat .\tle chien dort . <eos>\n", max_vocabulary=4)
    assert pairs.reading.tokenizer == "space" and pairs.unknown.tolist() == [True, True]
    assert listed(pairs) == [("the <unk> sat .", "le <unk> <unk> .")] * 2
    assert pairs.alike.tolist() == [0, 0]
    assert read("The cat sat.\tLe chat dort.\n").reading.tokenizer == "word"


def test_other_pairs_are_written_as_the_model_writes_its_own():
    book, tabs = read("1+1 _2 \n10+1_11\n"), read("ab\tba\nb\tb\n")
    assert read("1+1\t2\n10+1\t11\n", model=form_of(book)).ids.tolist() == book.ids.tolist()
    assert read("ab_ba\nb _b \n", model=form_of(tabs)).ids.tolist() == tabs.ids.tolist()
    other = read("a?b\tb\nb\ta?\n", model=form_of(tabs))
    assert listed(other) == [("ab", "b"), ("b", "a")] and other.unknown.tolist() == [False, True]
    with pytest.raises(UserError, match=r"line 1 .* limit is 4"):
        read("10+10\t20\n", model=form_of(book))
    with pytest.raises(UserError, match="none of the tokens"):
        read("x\ty\n", model=form_of(tabs))


@pytest.mark.parametrize(
    ("text", "name", "is_pairs"),
    [
        (TABS, "a.txt", True),
        ("1+2\t3\n4+5\t9\n", "a.txt", True),
        ("12+7_19\n1+1_2", "a.txt", True),
        (CSV, "a.csv", True),
        (CSV, "a.txt", False),
        ("Date,Temp\n1981-01-01,20.7\n1981-01-02,17.9\n", "a.csv", False),
        ("One line with a_name in it.", "a.txt", False),
        ("\tIndented prose.\n\tAnd more.\n", "a.txt", False),
        ("It was _very_ dark.\nAnd _so_ cold.\n", "a.txt", False),
    ],
)
def test_pairs_are_recognised_and_other_texts_are_not(text, name, is_pairs):
    assert looks_like_pairs(source(text, name)) == is_pairs


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sizes"), [("addition.txt", (13, 7, 4)), ("date.txt", (59, 29, 10))])
def test_the_books_files_as_they_are(data, name, sizes):
    text = (data / name).read_text()
    pairs = read_pairs(Source(name, text.encode(), "typed"), PairReading())
    assert (pairs.count, len(pairs.vocabulary), pairs.sizes.S, pairs.sizes.T) == (50_000, *sizes)
    assert "".join(np.array(pairs.vocabulary.tokens)[pairs.ids]) == text.replace("\n", "")


def test_a_workbook_of_two_columns():
    book = workbook(words=[("English", "日本語"), *PAIRS])
    assert looks_like_pairs(book) and listed(read_pairs(book, PairReading())) == PAIRS


def test_a_tables_first_pairs_stay_though_the_later_answers_are_numbers():
    quiz = "question,answer\ncolour of grass,green\nopposite of up,down\n" + "".join(
        f"{k}+1,{k + 1}\n" for k in range(30)
    )
    assert read_pairs(source(quiz, "quiz.csv"), PairReading()).count == 32
    assert looks_like_pairs(source(quiz, "quiz.csv")) and not holds_series(
        source(quiz, "quiz.csv"), SeriesReading()
    )


def test_json_is_pairs_only_when_asked():
    records = '{"question": "Is it far?", "answer": "Far enough."}\n' * 9
    assert not looks_like_pairs(source(records, "qa.jsonl"))
    assert listed(read(records, "qa.jsonl")) == [("Is it far?", "Far enough.")] * 9


def test_json_is_not_cut_into_pairs_at_an_underscore():
    assert listed(read('{"q_text": "a", "answer": 7}\n' * 9, "qa.jsonl")) == [("a", "7")] * 9
    with pytest.raises(UserError, match="not a list of JSON records"):
        read('{"q_text": "a", "answer', "qa.json")


def test_a_line_separator_inside_a_sentence_does_not_end_its_pair():
    pairs = read_pairs(source("one\u2028two\tun deux\nthree\ttrois\n", "a.txt"), PairReading())
    assert pairs.count == 2
