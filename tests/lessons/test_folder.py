import pytest

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.lessons.loading import load_lesson
from lstmgui.lessons.run_cache import RunCache
from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import save_model
from lstmgui.training.run import Run
from tests.kinds.labelled import SENTENCES
from tests.support import assert_same_run, read_as_text

TEXT = "春はあけぼの。夏は夜。秋は夕暮れ。冬はつとめて。\n" * 30


@pytest.fixture
def folder(tmp_path):
    """A lesson's folder, with the same text and model inside it and beside it."""
    (tmp_path / "class" / "more").mkdir(parents=True)
    for place in (tmp_path, tmp_path / "class", tmp_path / "class" / "more"):
        (place / "a.txt").write_text(TEXT, encoding="cp932")
        save_model(place / "a.lstm", trained(place / "a.txt", 3), include_text=False)
    return tmp_path / "class"


def trained(path, iterations):
    run = Run.start(Settings(N=2, T=4, E=3, H=3), Material.of(read_as_text(open_source(path))))
    for _ in range(iterations):
        run.advance()
    return run


def run_of(folder, keys):
    (folder / "a.toml").write_text(f'title = "a"\n[[step]]\ntitle = "a"\ntext = "a"\nrun = {{ {keys} }}')
    return RunCache().make(load_lesson(folder / "a.toml").steps[0].scene.run)


@pytest.mark.parametrize(
    "keys",
    [
        "file = 'a.txt', N = 2, T = 4, E = 3, H = 3, trained = 5",
        "model = 'a.lstm', trained = 2",
        "model = 'more/a.lstm', trained = 2",
        "model = 'more\\a.lstm', trained = 2",
    ],
)
def test_a_lesson_reads_a_text_or_a_model_in_its_folder(folder, keys):
    assert_same_run(run_of(folder, keys), trained(folder / "a.txt", 5))


@pytest.mark.parametrize(("key", "file"), [("file", "a.txt"), ("model", "a.lstm")])
def test_a_lesson_reads_nothing_outside_its_folder(folder, key, file):
    (folder / "link").symlink_to(folder.parent / file)
    (folder / "up").symlink_to(folder.parent)
    (folder / "loop").symlink_to(folder / "loop")
    for name in (
        f"../{file}",
        f"..\\{file}",
        f"more/../../{file}",
        folder / file,
        "link",
        f"up/{file}",
        "loop",
    ):
        with pytest.raises(UserError, match=rf"run\.{key}: .* is not in the lesson's folder"):
            run_of(folder, f"{key} = '{name}'")


@pytest.mark.parametrize("link", ["a.txt", "a.txt/a.txt"])
def test_a_model_does_not_find_its_text_through_a_link(folder, link):
    (folder / "a.txt").unlink()
    (folder / link).parent.mkdir(exist_ok=True)
    (folder / link).symlink_to(folder.parent / "a.txt")
    with pytest.raises(UserError, match=r"a\.lstm needs its text, a\.txt"):
        run_of(folder, "model = 'a.lstm'")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("model = 'a.lstm', H = 9", "run.H: This needs new weights"),
        ("model = 'a.lstm', file = 'a.txt'", "run.model: Give only one of file and model"),
        ("model = 'a.lstm', tokenizer = 'space'", "run.tokenizer: Give only one"),
        ("model = 'a.txt'", "run.model: a.txt"),
        ("file = 'more'", "run.file: more is a folder"),
    ],
)
def test_a_mistake_about_a_file_is_located(folder, keys, message):
    with pytest.raises(UserError, match=message):
        run_of(folder, keys)


@pytest.mark.parametrize("source", ["file = 'b.tsv'", "text = '''{}'''"], ids=["file", "text"])
@pytest.mark.parametrize(("key", "kind"), [("pairs = 'auto'", "pairs"), ("label_column = 'mood'", "labels")])
def test_a_lesson_reads_its_own_pairs_and_labelled_examples(tmp_path, source, key, kind):
    table = "phrase\tmood\n" + "".join(f"{phrase}\t{mood}\n" for phrase, mood in SENTENCES)
    (tmp_path / "b.tsv").write_text(table)
    run = run_of(tmp_path, f"{source.format(table)}, {key}, N = 4, H = 4, trained = 2")
    assert (run.material.kind.name, run.iteration) == (kind, 2)
