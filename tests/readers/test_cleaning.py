import pytest

from lstmgui.readers import decoding
from lstmgui.tokens import cleaning
from tests.support import TEXT_FIXTURES

HEADER = (
    "The Project Gutenberg eBook of Rain\n\nTitle: Rain\n\n"
    "*** START OF THE PROJECT GUTENBERG EBOOK RAIN, WITH A TITLE\nOF TWO LINES ***\n\n"
)
STORY = "It rained.\n\n* * *\n\nIt stopped.\n"
END = "\n\n*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***\n\n"
FOOTER = END + "Terms of Project Gutenberg.\n" * 600 + "Hear about new eBooks.\n\n"
RULE = "-" * 55 + "\n"
LEGEND = f"{RULE}【テキスト中に現れる記号について】\n\n《》：ルビ\n{RULE}\n"
COLOPHON = (
    "\n\n底本：「雨の本」\n入力：某\n青空文庫作成ファイル：\nこのファイルは、青空文庫の形式の見本です。\n"
)
WORK = f"雨\n\n{LEGEND}［＃改ページ］\n朝｜小雨《こさめ》が降《ふ》った［＃「った」に傍点］。\n{COLOPHON}"


@pytest.fixture
def cleaned(read, tokens):
    def cleaned(text):
        corpus = read(text, "char")
        assert sum(removal.characters for removal in corpus.removed) == len(text) - len(corpus.ids)
        return "".join(tokens(corpus))

    return cleaned


def test_what_was_removed_is_listed_and_can_be_kept(read, tokens):
    corpus = read(HEADER + STORY + FOOTER)
    assert [(removal.kind, removal.characters) for removal in corpus.removed] == [
        (cleaning.HEADER, len(HEADER)),
        (cleaning.FOOTER, len(FOOTER)),
    ]
    assert corpus.removed[0].excerpt.startswith("The Project Gutenberg eBook of Rain Title")
    kept = read(HEADER + STORY + FOOTER, clean=False)
    assert ("".join(tokens(kept)), kept.removed) == (HEADER + STORY + FOOTER, ())


@pytest.mark.parametrize("footer", [FOOTER, END, END + "A licence that was cut", ""], ids=range(4))
def test_gutenberg(cleaned, footer):
    assert cleaned(HEADER + STORY + footer) == STORY


def test_aozora(cleaned, read):
    assert cleaned(WORK) == "雨\n\n朝小雨が降った。\n"
    kinds = [cleaning.LEGEND, cleaning.RUBY, cleaning.NOTES, cleaning.COLOPHON]
    assert [removal.kind for removal in read(WORK).removed] == kinds


def test_older_gutenberg_editions(cleaned):
    old, story = (
        (TEXT_FIXTURES / "small-print.txt").read_text(),
        "The ferry left at six, and nobody on the quay waved.\n",
    )
    assert cleaned(old) == story
    assert cleaned((old + "\n") * 3 + HEADER + STORY + FOOTER) == story * 3 + STORY
    assert cleaned(old.replace("*END*THE", "*END THE").replace("Gutenberg's", "Gutenberg")) == story
    # For a few years the small print came last.
    licence = old[old.index("***START") : old.index("This etext")]
    assert cleaned((HEADER + "Produced by a volunteer\n\n" + STORY + END + licence) * 2) == STORY * 2
    assert cleaned(f"Project Gutenberg's Rain\n{STORY}{licence}") == f"Project Gutenberg's Rain\n{STORY}"


def test_the_authors_own_brackets_stay_with_their_words(read, tokens):
    text = "".join(tokens(read((TEXT_FIXTURES / "aozora-brackets.txt").read_bytes())))
    assert "　料理人は《島へは行かないほうがいい》と甲板で思った。\n" in text
    assert "　船はゆら〳〵と進み、しみ〴〵した気持ちでcaféの話をした。\n" in text


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("※［＃縦線、1-1-35］朝の雨《あめ》", "｜朝の雨"),
        ("※［＃始め二重山括弧］雨《あめ》※［＃終わり二重山括弧］", "《雨》"),
        ("※［＃始め角括弧、1-1-46］※［＃井げた、1-1-84］一※［＃終わり角括弧、1-1-47］", "［＃一］"),
        ("※［＃始めきっこう（亀甲）括弧、1-1-44］a'※［＃終わりきっこう（亀甲）括弧、1-1-45］", "〔a'〕"),
        (
            "〔Franc,ois, qu'il a vu a` l'ho^tel avec, OE&uvre, Stras&e〕",
            "François, qu'il a vu à l'hôtel avec, Œuvre, Straße",
        ),
        ("〔以下原稿一枚なし〕〔sic〕cafe'", "〔以下原稿一枚なし〕〔sic〕cafe'"),
    ],
)
def test_aozora_spellings(cleaned, written, meant):
    assert cleaned(LEGEND + written) == meant


@pytest.mark.slow
def test_works_joined_into_one_file_all_survive(cleaned):
    assert cleaned((HEADER + STORY + FOOTER) * 30 + "My own words.\n") == STORY * 30 + "My own words.\n"
    assert cleaned((HEADER + STORY + END) * 3) == STORY * 3
    assert cleaned(WORK * 3) == cleaned(WORK) * 3


@pytest.mark.parametrize("before_seam", [0, 11, 30, 5000])
def test_a_footer_may_straddle_two_blocks(cleaned, before_seam):
    story = "Rain.\n" * ((decoding.BLOCK - len(HEADER) - before_seam) // 6)
    assert cleaned(HEADER + story + FOOTER) == story


@pytest.mark.parametrize(
    ("note", "character"),
    [
        ("※［＃「てへん＋劣」、第3水準1-84-77］", "挘"),
        ("※［＃「口＋世」、U+546D、12-3］", "呭"),
        ("※［＃小書き平仮名ん、12-3］", "ん"),
        ("※［＃「木＋雨」、12-3］", "〓"),
        ("［＃「※［＃「木＋雨」、12-3］」に傍点］", ""),
    ],
)
def test_a_described_character_is_put_back(cleaned, note, character):
    assert cleaned(f"前{note}後") == f"前{character}後"


@pytest.mark.parametrize(
    "text",
    [
        "我读了《红楼梦》，也读了《西游记》。\n",
        "／＼ は山の絵で、〔e'〕 は記号です。\n",
        "表は Ａ｜Ｂ の形で、《重要》と書きます。\n底本：未定\nまだ続きます。\n",
        "Project Gutenberg began in 1971.\n*** START OF THE RACE ***\nEnd of Project Gutenberg talk.\n",
    ],
)
def test_look_alikes_are_left_alone(cleaned, text):
    assert cleaned(text) == text
