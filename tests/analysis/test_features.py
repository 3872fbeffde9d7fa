import pytest

from lstmgui.analysis.features import feature_values
from lstmgui.data.material import Material
from lstmgui.data.tasks import task_source
from lstmgui.errors import UserError
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.limits import MAX_PASSAGE_TOKENS
from tests.support import default_run, read_as_text, text_run


def digits(name, text, tokenizer="char", marked=()):
    passage = LanguagePassages().typed(text_run(text * 30, tokenizer=tokenizer), text)
    return "".join(str(int(value)) for value in feature_values(name, passage, marked))


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ('a "bc" d', "00111000"),
        ("a “bc” d", "00111000"),
        ("犬「あ『い』」と", "01111100"),
        ("‘I’m’ in", "11110000"),
        ("'I'm' in", "11110000"),
        ("it's Al's", "000000000"),
        ("'tis 'twas", "0000000000"),
        ('end." a "b"', "00000000110"),
        ('"a\nb\n\nc', "1111000"),
    ],
)
def test_inside_quotes(text, inside):
    assert digits("quotes", text) == inside


def test_features_follow_words_as_they_do_characters():
    text = 'She said, "go (now) home" twice\nand left'
    assert digits("quotes", text, "word") == "00011111100000"
    assert digits("brackets", text, "word") == "00000110000000"
    assert digits("position", "a b c\nd e", "space") == "123012"


def test_bracket_depth_never_goes_below_zero_and_ignores_comparisons():
    assert digits("brackets", ")a[（<）]b") == "00122100"


def test_position_in_the_word_counts_letters_of_any_script():
    assert digits("word", "the ox, やま。a") == "123012001201"
    assert digits("word", "the ox", "space") == "00"


def test_marks():
    assert digits("marked", "abcde", marked={1, 2}) == "01100"


def test_a_task_is_read_an_episode_at_a_time_and_has_angle_brackets():
    corpus = read_as_text(task_source("brackets", 3))
    passage = LanguagePassages().from_corpus(default_run(Material.of(corpus)), 2)
    assert passage.starts == tuple(range(0, len(passage), corpus.period))
    depths = feature_values("brackets", passage)
    assert depths[list(passage.starts)].tolist() == [1] * len(passage.starts)
    assert passage.pieces[passage.first_pick] == "."


def test_typed_text_has_a_limit_and_names_unknown_tokens():
    run = text_run()
    assert len(LanguagePassages().typed(run, "e" * MAX_PASSAGE_TOKENS)) == MAX_PASSAGE_TOKENS
    assert LanguagePassages().typed(run, "heron猫").unknown == ("猫",)
    for text, cause in (
        ("e" * (MAX_PASSAGE_TOKENS + 1), "2,000"),
        ("e" * 10**7, "2,000"),
        ("猫", "knows none"),
    ):
        with pytest.raises(UserError, match=cause):
            LanguagePassages().typed(run, text)
