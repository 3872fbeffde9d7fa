"""Texts in their wrappings: archives, folders, pages, books and records."""

import csv
import gzip
import json
import unicodedata

import pytest

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.kinds.pairs.layouts import looks_like_pairs
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.records import is_prose
from lstmgui.readers.source import open_source, open_sources, typed_source
from tests.support import TEXT_FIXTURES, read_as_text, zipped

FERRY = "The ferry left at six, and nobody on the quay waved.\n"
ISLAND = "山の上に、小さな駅がありました。電車が来るのは朝の七時だけです。\n"


@pytest.fixture
def text_of(tmp_path, tokens):
    def text_of(name, content=None, **reading):
        path = TEXT_FIXTURES / name if content is None else tmp_path / name
        for each, data in (content if isinstance(content, dict) else {"": content or b""}).items():
            if content is not None:
                (path / each).parent.mkdir(parents=True, exist_ok=True)
                (path / each).write_bytes(data.encode() if isinstance(data, str) else data)
        return "".join(tokens(read_as_text(open_source(path), TextReading(tokenizer="char", **reading))))

    return text_of


def test_gz(text_of):
    assert text_of("ferry.txt.gz") == gzip.decompress((TEXT_FIXTURES / "ferry.txt.gz").read_bytes()).decode()
    assert text_of("a.jsonl.gz", gzip.compress(b'{"text": "a b"}')) == "a b\n"
    with pytest.raises(UserError, match=r"cut\.gz is a damaged \.gz"):
        text_of("cut.gz", gzip.compress(FERRY.encode())[:-9])


def test_chapters_come_in_natural_order(text_of):
    titles = [line for line in text_of("chapters.zip").split("\n") if line.startswith("Chapter")]
    assert titles == ["Chapter 1", "Chapter 2", "Chapter 10"]
    files = {
        "b10/1.txt": "f",
        "B2/１０.txt": "e",
        "B2/２.md": "d",
        "a010.txt": "c",
        "a9.txt": "b",
        "a.txt": "x",
    }
    assert text_of("book", files) == text_of("book.zip", zipped(files)) == "b\nc\nx\nd\ne\nf"


def test_each_file_of_a_folder_is_decoded_unpacked_and_cleaned_on_its_own(text_of):
    files = {
        "1.zip": zipped(
            {"work.txt": "［＃改ページ］\n駅《ステーション》\n".encode("utf-16"), "figure.png": b"\x89PNG"}
        ),
        "2.txt": ISLAND.encode("cp932"),
        "3.txt": "",
        "4.log.2.gz": gzip.compress("我读了《红楼梦》".encode()),
        "5.txt": FERRY,
        "5.html": f"<p>{FERRY}",
        **dict.fromkeys(["README.md", ".git/a.txt", "._5.txt", "index.csv", "m.lstm", "cover.jpg"], "no"),
    }
    assert text_of("shelf", files) == f"駅\n{ISLAND}我读了《红楼梦》\n{FERRY}"


def test_the_same_texts_have_the_same_hash_everywhere(tmp_path):
    for form in ("NFC", "NFD"):
        (folder := tmp_path / form).mkdir()
        for name in ("é.txt", "a.txt"):
            (folder / unicodedata.normalize(form, name)).write_bytes(b"ab")
        for source in (open_source(folder), open_sources([*folder.iterdir()])):
            assert source.sha256 == "9e0cb20dd9e678b8c68d69ba31033f069d165704be7c59669d253b1212331ed4"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.gz", gzip.compress(bytes(2**22)), "unpacks to more than the limit of 1 MB"),
        ("a.zip", zipped({f"{k}.txt": b"a" * 2**19 for k in range(3)}), "holds 2 MB"),
        ("a", {f"{k}.txt.gz": gzip.compress(b"a" * 2**19) for k in range(3)}, "more than the limit"),
        ("a", {f"{k}.txt": b"a" * 2**19 for k in range(3)}, "holds 2 MB"),
        ("a.zip", zipped({f"{k}.txt": "a" for k in range(5)}), "more than 4 files"),
        ("a", {f"{k}.jpg": "a" for k in range(30)}, "more than 4 files"),
        ("a", {"cover.jpg": "a"}, "holds no text files"),
        ("a", {"1.txt": "a", "2.txt": "%PDF-1.7"}, r"2\.txt is a PDF"),
    ],
    ids=range(8),
)
def test_refusals(text_of, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    monkeypatch.setattr(limits, "MAX_TEXT_FILES", 4)
    with pytest.raises(UserError, match=cause):
        text_of(name, content)


def test_a_log_loses_its_colour_codes(text_of):
    for encoding in ("auto", "utf-8"):
        text = text_of("coloured.log", encoding=encoding)
        assert text.startswith("INFO ferry trip 0 left on time\nINFO ferry trip 1") and "\x1b" not in text
    assert text_of("coloured.log", clean=False).startswith("\x1b[32mINFO")
    assert text_of("a.log", "\x1b]0;title\x07\x1b[2K\x1b[38;5;9mok\x1b(B\x1b[m [1m\n") == "ok [1m\n"


PAGE = """<?xml version="1.0" encoding="Shift_JIS"?>
<!DOCTYPE html><html><head><title>Tab</title><style>p { color: red }</style><script src="a.js"/></head>
<body><nav><a href="/">Home</a></nav><h1>The  ferry</h1><!-- draft -->
<p>It left
   at <em>six</em>, &ldquo;on&nbsp;time&rdquo; &amp; un<b>seen</b>.<br>No wave.</p><p hidden>Secret</p>
<ul><li>one<li>two</ul><table><tr><td>a</td><td>long cell</td></tr><tr><td>longer</td><td>b</td></table>
<p><ruby>甲板<rp>（</rp><rt>かんぱん</rt><rp>）</rp></ruby>で<img
 class="gaiji" alt="※(「てへん＋劣」、第3水準1-84-77)">る</p>
<pre>if x:
    y</pre><script>document.write("<p>no")</script><footer>Contact</footer></body></html>"""
PROSE = (
    "The ferry\n\nIt left at six, “on time” & unseen.\nNo wave.\n\n"
    "one\ntwo\na long cell\nlonger b\n\n甲板で挘る\n\nif x:\n    y\n"
)


def test_a_page_gives_its_prose(text_of, tokens):
    assert text_of("a.html", PAGE.encode("cp932")) == text_of("saved", PAGE.encode("utf-16")) == PROSE
    assert "".join(tokens(read_as_text(typed_source(PAGE)))) == PROSE
    assert text_of("b.html", PAGE, raw=True, encoding="utf-8") == text_of("b.txt", PAGE) == PAGE
    with pytest.raises(UserError, match="nested too deeply"):
        text_of("deep.html", "<div>a" * 5000)
    with pytest.raises(UserError, match="no text in it"):
        text_of("app.html", "<script>run()</script>")


EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container xmlns="urn:c"><rootfile full-path="book/all.opf"/></container>',
    "book/all.opf": """<package xmlns="urn:p"><manifest>
        <item id="a" href="a%20b.xml" media-type="application/xhtml+xml"/>
        <item id="z" href="../z.xhtml" media-type="application/xhtml+xml"/>
        <item id="n" href="n.xhtml" media-type="application/xhtml+xml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine></package>""",
    "book/a b.xml": "<html><head><title/></head><body><p>Second, café.</p></body></html>",
    "book/n.xhtml": "<p>Contents</p>",
    "z.xhtml": "<p>First.</p>",
}


def test_an_epub_is_read_in_the_order_of_its_spine(text_of):
    assert text_of("a.epub", zipped(EPUB)) == "First.\nSecond, café.\n"
    locked = EPUB | {"META-INF/encryption.xml": '<e><CipherReference URI="z.xhtml"/></e>'}
    with pytest.raises(UserError, match="copy-protected"):
        text_of("b.epub", zipped(locked))
    with pytest.raises(UserError, match="damaged"):
        text_of("c.epub", zipped(EPUB | {"book/all.opf": "<package"}))


def test_json_lines_give_their_text(text_of):
    records = [*map(json.loads, (TEXT_FIXTURES / "posts.jsonl").read_text().splitlines())]
    text = "".join(record["text"] + "\n" for record in records)
    assert text_of("posts.jsonl") == text and "crêpes" in text
    assert text_of("a.json", json.dumps({"posts": records}, indent=2)) == text
    assert text_of("b.json", json.dumps(text.splitlines())) == text
    copied = "```json\n// posts\n" + "".join(f"{json.dumps(record)},\n" for record in records) + "```"
    assert text_of("c.jsonl", copied) == text
    assert text_of("d.jsonl", '{"text": "padded\\u0000"}') == "padded\n"
    assert text_of("posts.jsonl", raw=True).startswith('{"id": 0, "text"')


def test_a_table_gives_its_column_of_text(text_of):
    with (TEXT_FIXTURES / "posts.csv").open(encoding="utf-8", newline="") as file:
        text = "".join(row["text"] + "\n" for row in csv.DictReader(file))
    data = (TEXT_FIXTURES / "posts.csv").read_bytes()
    assert text_of("posts.csv") == text_of("posts.txt", data, column="Text") == text
    assert text_of("archive.zip", zipped({"posts.csv": data, "README.txt": "About"})) == text
    assert text_of("years", {"1.csv": data, "2.csv": data}) == text * 2
    assert text_of("posts.csv", raw=True).startswith("id,posted,text")
    with pytest.raises(UserError, match=r"no text in a column body\. Choose one of: text\."):
        text_of("posts.csv", column="body")
    assert is_prose(text.splitlines()) and is_prose([ISLAND]) and not is_prose(["light rain", "sun"])


def test_a_field_is_chosen_or_asked_for(text_of):
    lines = '{"q": "Is it far?", "a": {"en": "Far\u2028enough \\ud83d"}, "at": "2024-03-01"}\n\n{"q": null}\n'
    with pytest.raises(UserError, match=r"several columns of text.*--column\): a\.en, q\."):
        text_of("a.jsonl", lines)
    assert text_of("a.jsonl", lines, column="Q") == "Is it far?\n"
    assert text_of("a.jsonl", lines, column="en") == "Far\nenough\n"
    with pytest.raises(UserError, match="no text in a column body"):
        text_of("a.jsonl", lines, column="body")
    with pytest.raises(UserError, match=r"Line 2 of b\.jsonl is not valid JSON"):
        text_of("b.jsonl", '{"text": "a"}\n{"text": "b\n{"text": "c"}\n')
    with pytest.raises(UserError, match=r"no column of text.*--raw"):
        text_of("c.json", '{"n": 1}')


def test_records_and_numbered_texts_are_not_taken_for_pairs():
    rows = "".join(f"{number}\t{FERRY}" for number in range(9))
    records = "".join(f'{{"post_id": {number}, "text": "A ferry"}}\n' for number in range(9))
    assert not any(looks_like_pairs(typed_source(text)) for text in (f"id\ttext\n{rows}", records))
    assert looks_like_pairs(typed_source("1\tone\n2\ttwo\n3\tthree\n"))
