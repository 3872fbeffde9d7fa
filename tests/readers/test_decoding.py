"""However a text was saved, it gives the same tokens."""

import unicodedata

import pytest

from lstmgui.errors import UserError
from lstmgui.readers import decoding
from lstmgui.readers.detection import detect
from lstmgui.readers.reading import MENDING_EDITION
from tests.support import TEXT_FIXTURES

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
    assert tokens(read(b"\xe9!", encoding="cp1251")) == list("й!")
    assert tokens(read(b"a\0\0\x01\xffb", encoding="utf-8")) == list("a\0\0\x01b")
    with pytest.raises(UserError, match="no byte order mark"):
        read(JAPANESE.encode("utf-16-le"), encoding="utf-16")
    for name in ("klingon", "hex", ""):
        with pytest.raises(UserError, match="no encoding called"):
            read(ENGLISH, encoding=name)


@pytest.mark.parametrize("name", ["stray-byte-en.txt", "stray-byte-ja.txt"])
def test_a_stray_byte_costs_only_itself_once_the_encoding_is_chosen(read, tokens, monkeypatch, name):
    monkeypatch.setattr(decoding, "BLOCK", 1009)
    data = (TEXT_FIXTURES / name).read_bytes()
    corpus = read(data, encoding="utf-8")
    assert len("".join(tokens(corpus)).encode()) == len(data) - 1
    assert tokens(corpus) == list(data.decode(errors="ignore"))
    assert corpus.notes == ("1 byte that is not valid utf-8 was dropped, on line 31 of text.txt.",)
    assert "3 bytes" in read(data * 3, encoding="utf-8").notes[0]


@pytest.mark.parametrize("name", ["stray-byte-en.txt", "utf8-one-bad-byte.txt"])
def test_a_stray_byte_garbles_nothing_else(read, tokens, name):
    data = (TEXT_FIXTURES / name).read_bytes()
    corpus = read(data)
    written = data.decode(errors="replace")
    differences = [was for was, now in zip(written, tokens(corpus), strict=True) if was != now]
    assert differences == ["\ufffd"]
    assert "was mended" in corpus.notes[-1]


def test_lines_of_utf8_and_of_windows_1252_are_both_read_right(read, tokens):
    assert tokens(read(ENGLISH.encode() + "Un été à Nîmes.\n".encode("cp1252"))) == [
        *ENGLISH,
        *"Un été à Nîmes.\n",
    ]


def test_utf8_that_cannot_be_mended_is_refused(read):
    with pytest.raises(UserError, match=r"some bytes are damaged.*Choose its encoding"):
        read((TEXT_FIXTURES / "stray-byte-ja.txt").read_bytes())
    with pytest.raises(UserError, match="--encoding"):
        read(JAPANESE.encode() + JAPANESE.encode("cp932"))


@pytest.mark.parametrize("text", [ENGLISH, JAPANESE])
def test_text_that_was_encoded_twice_is_mended(read, tokens, text):
    assert tokens(read(text.encode().decode("latin-1"))) == list(text)


def test_a_chosen_encoding_is_obeyed_and_nothing_is_mended(read, tokens):
    corpus = read("Un cafÃ© noir.", encoding="utf-8")
    assert (tokens(corpus), corpus.notes) == (list("Un cafÃ© noir."), ())
    assert tokens(read("Un café noir.", encoding="Windows-1252")) == list("Un cafÃ© noir.")


def test_right_text_is_not_mended(read, tokens):
    text = "„Viel Spaß“, sagte er. «Un café…» NÃO É\n"
    assert tokens(read(text)) == list(text)


def test_ascii_is_called_utf8(read):
    assert read("plain").reading.encoding == "utf-8"


@pytest.mark.parametrize(
    ("heading", "row", "encoding"),
    [
        ("年月日,ppm", "2019年{}月1日,154.3", "cp932"),
        ("年月,値", "2019年{}月,154.3", "cp932"),
        ("date,ppm", "2019年{}月1日,154.3", "cp932"),
        ("日付,気温", "2019-{}-01,15.3", "cp932"),
        ("Date Time,Sun (W/m²),Light (µmol/m²/s)", "14.05.2023 00:{}:00,7.5,15.25", "latin-1"),
        ("Größe,Fläche", "{},15.3", "cp1252"),
    ],
)
def test_rows_of_numbers_do_not_drown_a_heading(read, tokens, heading, row, encoding):
    table = "\n".join([heading, *map(row.format, range(60)), ""])
    assert tokens(read(table.encode(encoding))) == list(table)


def test_one_sign_is_too_little_to_guess_from(read):
    prices = "".join(f"2020-01-{day},£{100 + day}.00\n" for day in range(1, 30))
    with pytest.raises(UserError, match=r"cannot be told.*--encoding"):
        read(prices.encode("cp1252"))


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        (JAPANESE.partition("\n")[0], "cp932"),
        ("Паром ушёл в шесть часов, и никто не помахал.", "cp1251"),
        ("Паром ушёл в шесть часов, и никто не помахал.", "koi8-r"),
        ("Prom odpłynął o szóstej i nikt nie pomachał ręką.", "cp1250"),
        ("Το πλοίο έφυγε στις έξι και κανείς δεν χαιρέτησε.", "cp1253"),
        ("渡船六点钟就开走了，码头上没有一个人挥手。", "gb18030"),
        ("배는 여섯 시에 떠났고 아무도 손을 흔들지 않았다.", "cp949"),
    ],
)
def test_a_guess_comes_with_a_line_that_depends_on_it(read, line, encoding):
    text = "plain\n" + f"{line}\n" * 3
    (note,) = read(text.encode(encoding)).notes
    assert "is a guess" in note and f"Line 2 then reads “{line}”" in note
    assert (
        read(text.encode(encoding), encoding=encoding).notes == read(text).notes == read("plain").notes == ()
    )


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Die Fähre fuhr früh über den größeren See.", "cp850"),
        ("Le bac est parti très tôt, et l'été s'est achevé.", "mac_roman"),
        ("Паром ушёл в шесть часов, и никто не помахал.", "mac_cyrillic"),
        ("Паром ушёл в шесть часов, и никто не помахал.", "iso8859-5"),
        ("Datum;Größe;Höhe über Null", "cp850"),
    ],
)
def test_an_encoding_of_dos_or_the_mac_is_asked_about_and_not_garbled(read, tokens, line, encoding):
    data = line.encode(encoding)
    with pytest.raises(UserError, match=r"It may be .*--encoding") as refusal:
        read(data)
    suggested = str(refusal.value).partition("may be ")[2].partition(",")[0]
    assert suggested.lower() in map(str.lower, decoding.ENCODINGS)
    assert tokens(read(data, encoding=suggested)) == list(line)
    assert detect(data, MENDING_EDITION).encoding  # a model that learnt the garbled text still finds it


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
