"""The layouts of labelled examples, and what is said of bad ones."""

import csv
import io

import numpy as np
import pytest

from lstmgui import limits
from lstmgui.data.kind import Recognition
from lstmgui.data.material import Material
from lstmgui.data.recognition import recognised
from lstmgui.errors import UserError
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.readers.source import open_source
from tests.kinds.labelled import GLIDES, MOODS, SENTENCES, glides
from tests.support import PAIRS, TABLE, TEXT, zipped


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def lists():
    return {
        f"{label}.txt": "\n".join(text for text, own in SENTENCES if own == label)
        for label in ("glad", "sad")
    }


LAYOUTS = {
    "tabs.tsv": MOODS,
    "tabs.txt": MOODS.replace("\n", "\r\n\r\n"),
    "headed.tsv": "phrase\tmood\n" + MOODS,
    "label first.tsv": "".join(f"{label}\t{text}\n" for text, label in SENTENCES),
    "table.csv": as_csv([("id", "mood", "phrase"), *((k, b, a) for k, (a, b) in enumerate(SENTENCES))]),
    "bare.csv": as_csv(SENTENCES),
    "lists.zip": zipped(lists()),
    "folders.zip": zipped({f"all/{label}/{k}.txt": f"{text}\n" for k, (text, label) in enumerate(SENTENCES)}),
    "parts.zip": zipped({"one.txt": MOODS[: MOODS.index("what")], "two.txt": MOODS[MOODS.index("what") :]}),
}


@pytest.fixture
def source(tmp_path):
    def write(name, contents):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return open_source(path)

    return write


def examples_of(material):
    corpus = material.corpus
    texts = (material.codec.as_text(corpus.sequence(each)) for each in range(corpus.count))
    return sorted((text, corpus.labels[target]) for text, target in zip(texts, corpus.targets, strict=True))


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_examples_and_is_read_again_alike(source, name):
    opened = source(name, LAYOUTS[name])
    material = Material.read(opened, LabelReading())
    assert examples_of(material) == sorted(SENTENCES)
    assert (material.tokenizer, material.corpus.notes) == ("word", ())
    again = Material.read(opened, material.text.reading, material)
    assert again.text == material.text and np.array_equal(again.corpus.steps, material.corpus.steps)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_model_reads_another_file_in_any_layout(source, name):
    model = Material.read(source("own.csv", LAYOUTS["table.csv"]), LabelReading(label_column="MOOD"))
    other = Material.read(source(name, LAYOUTS[name]), model.text.reading.for_another_file(), model)
    assert examples_of(other) == sorted(SENTENCES)


def test_a_folder_on_disk_is_read_like_its_zip(tmp_path):
    for name, text in lists().items():
        (tmp_path / name).write_text(text)
    assert examples_of(Material.read(open_source(tmp_path), LabelReading())) == sorted(SENTENCES)


def test_quotes_odd_line_breaks_and_words_like_total_are_only_text(source):
    text = '"An average day\t0\nTotal\x85rubbish here\t0\nit is 5" wide\t1\nthe mean one\t1\n'
    material = Material.read(source("odd.tsv", text), LabelReading(tokenizer="char"))
    assert [text for text, _ in examples_of(material)] == [
        '"An average day',
        "Total rubbish here",
        'it is 5" wide',
        "the mean one",
    ]


@pytest.mark.parametrize("name", ["{label}_{take}.wav", "sounds/{label}/take_{take}.wav"])
def test_recordings_are_labelled_by_name_or_by_folder(source, name):
    corpus = Material.read(source("sounds.zip", zipped(glides(name))), LabelReading()).corpus
    assert corpus.labels == ("down", "up") and corpus.label_counts.tolist() == [15, 15]
    assert all(
        corpus.labels[target] in file for file, target in zip(corpus.files, corpus.targets, strict=True)
    )


def test_names_can_give_the_labels_where_folders_are_speakers(source):
    files = glides("ann/{label}_{take}.wav", 4) | glides("bob/{label}_{take}.wav", 6)
    opened = source("sounds.zip", zipped(files))
    assert Material.read(opened, LabelReading(labels_from="name")).corpus.labels == ("down", "up")


def test_repeats_blanks_and_stray_files_are_left_out_with_a_note(source):
    files = {"a/1.txt": "one", "a/2.txt": "one", "b/1.txt": "one", "b/2.txt": " ", "urls.txt": "none"}
    material = Material.read(source("few.zip", zipped(files)), LabelReading())
    assert examples_of(material) == [("one", "a"), ("one", "b")]
    assert [note.split()[0] for note in material.corpus.notes] == ["urls.txt", "b/2.txt", "1"]


@pytest.mark.parametrize(
    ("name", "contents", "words"),
    [
        ("one.tsv", "a\tx\nb\tx\n", "one.tsv has only one label, “x”"),
        ("gap.tsv", MOODS + "no label here\n", "Line 81 of gap.tsv has no label"),
        ("wide.tsv", MOODS + "a\tb\tc\n", "Line 81 of wide.tsv has more cells"),
        ("prose.txt", TEXT, "prose.txt has no labels"),
        (
            "many.tsv",
            "".join(f"word{k}\t{k}\n" for k in range(limits.MAX_LABELS + 1)),
            "201 different labels",
        ),
        (
            "two.csv",
            as_csv([("a", "b", "c"), *((t, b, len(t) % 2) for t, b in SENTENCES)]),
            "label-column.: b, c",
        ),
        ("bad.zip", zipped(glides() | {"up_bad.wav": b"noise"}), "up_bad.wav cannot be read"),
        ("odd.zip", zipped(glides() | {"nameless.wav": b""}), "nameless.wav has no label"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_bad_data_is_named(source, name, contents, words):
    with pytest.raises(UserError, match=words):
        Material.read(source(name, contents), LabelReading())


def test_too_much_sound_is_refused(source, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOUND_HOURS", 0.001)
    with pytest.raises(UserError, match="hours of sound"):
        Material.read(source("glides.zip", GLIDES), LabelReading())


def test_a_model_names_what_it_cannot_read(source):
    model = Material.read(source("moods.tsv", MOODS), LabelReading())
    reading = model.text.reading.for_another_file()
    with pytest.raises(UserError, match=r"Line 2 of new\.tsv has the label “cross”.*glad, sad"):
        Material.read(source("new.tsv", "a day\tglad\na song\tcross\n"), reading, model)
    with pytest.raises(UserError, match=r"reads text, and glides\.zip is sound"):
        Material.read(source("glides.zip", GLIDES), reading, model)


def test_it_is_recognised_and_other_data_is_not(source):
    def found(name, contents):
        kind, recognition = recognised(source(name, contents), {})
        return recognition if kind.name == "labels" else Recognition.NO

    assert found("glides.zip", GLIDES) == Recognition.SURE
    assert {found(name, LAYOUTS[name]) for name in ("tabs.tsv", "lists.zip", "folders.zip")} == {
        Recognition.LIKELY
    }
    chapters = zipped({"one.txt": TEXT, "two.txt": TEXT})
    others = {"pairs.txt": PAIRS, "heat.csv": TABLE, "prose.txt": TEXT, "book.zip": chapters}
    assert {found(*other) for other in others.items()} == {Recognition.NO}


def test_chapters_in_folders_and_numbered_poems_are_still_a_text(source):
    chapter = "The heron waits. " * 600
    volumes = {f"volume {k % 2}/{k}.txt": chapter for k in range(24)}
    poems = {f"poem{k}.txt": "the heron waits\n" * 12 for k in range(3)}
    for files in (volumes, poems):
        assert recognised(source("book.zip", zipped(files)), {})[0].name == "text"


def test_headings_of_pairs_outweigh_answers_that_repeat(source):
    for headings, kind in [(("question", "answer"), "pairs"), (("phrase", "mood"), "labels")]:
        table = source("table.csv", as_csv([headings, *SENTENCES]))
        assert recognised(table, {})[0].name == kind
