"""Tables and pairs as offices and instruments publish them, through `corpus`."""

import json
from pathlib import Path

import pytest

from lstmgui.readers.tables import reader
from lstmgui.storage.model_file import load_model
from tests.support import TEXT_FIXTURES

TABLES = TEXT_FIXTURES / "tables"
PAIRS = TEXT_FIXTURES / "pairs"


@pytest.mark.parametrize(
    ("name", "options", "rows", "first", "head"),
    [
        ("gas-hash-header.txt", "--column average", 48, "2001-01", [370, 371.64]),
        ("gas-hash-header.txt", "--column average --time-column none", 48, None, [370, 371.64]),
        ("gas-hash-header.txt", "--column average --time-column 1,2", 48, "2001-01", [370, 371.64]),
        ("gas-hash-header-simple.txt", "--column mean", 48, "2001-01", [370, 371.64]),
        ("newest-first-cp932.csv", "", 60, "2015-01", [100, 103.4]),
        ("years-across.csv", "--where Land=Northland", 40, "1981", [50039, 50739]),
        ("pounds-cp1252.csv", "--encoding cp1252", 365, "2020-01-01", [100, 107.57]),
        ("units-latin1.csv", "--column 3", 60, "2023-05-14 00:00", [0, 7.5]),
        ("station-provisional.txt", "--column tmax", 48, "2001-01", [14, 17.8]),
        ("station-marks.txt", "--column sun", 48, "2001-01", [90, 99]),
        ("percent-comments.txt", "--column 3", 48, "2001-01", [0, 0.327]),
        ("table-with-footer.txt", "--column Jan", 40, "1961", [0, 6]),
        ("table-title-as-heading.txt", "--column Jan", 40, "1961", [0, 6]),
        ("undated-yyyymmdd.csv", "--time-column 1", 60, "2023-01-02", [0, 0.84]),
        ("year-month-no-heading.csv", "--time-column 1,2", 48, "2001-01", [60, 67.9]),
        ("merged-years.xlsx", "", 120, "2010-01", [102, 103]),
    ],
)
def test_a_table_is_read_right(cli, name, options, rows, first, head):
    read = cli(f"corpus --json {options}", TABLES / name).json
    assert (read["rows"], read["missing"], read["first"], read["head"][:2]) == (rows, 0, first, head)


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("years-across.csv", "--where: Land=Northland"),
        ("sensor-minus-200.csv", "--missing: -200, none"),
        ("pounds-cp1252.csv", "--encoding"),
    ],
)
def test_what_is_not_certain_is_asked(cli, name, remedy):
    assert remedy in cli("corpus", TABLES / name, status=2).err


def test_the_layout_is_told_in_words_with_the_first_rows(cli):
    lines = [
        " ".join(line.split())
        for line in cli("corpus --missing -200", TABLES / "sensor-minus-200.csv").out.split("\n")
    ]
    assert {"headings line 1: date, temp_c", "data lines 2 to 161", "time date", "missing 8"} <= set(lines)
    assert {"means missing -200", "row 2 2023-01-02 16.6 (line 3)"} <= set(lines)


@pytest.mark.parametrize("name", ["years-across.csv --where Land=Southia", "station-marks.txt --column sun"])
def test_a_model_reads_its_table_by_the_stored_layout_and_proposes_nothing(cli, monkeypatch, name):
    file = name.split()[0]
    Path(file).write_bytes((TABLES / file).read_bytes())
    head = cli(f"corpus {name} --json").json["head"]
    cli(f"train {name} -o t.lstm -N 2 -T 3 -H 2 --iterations 1")
    monkeypatch.delattr(reader, "outlined")
    monkeypatch.delattr("lstmgui.readers.tables.delimited._proposed")
    monkeypatch.delattr("lstmgui.kinds.series.selection.with_time")
    assert load_model("t.lstm").run.material.corpus.values[:, 0].tolist() == head


@pytest.mark.parametrize(
    ("name", "options", "count", "start"),
    [
        ("pairs-answer-first.csv", "", 3, "Where is the ferry ? <bos> It"),
        ("pairs-with-heading.tsv", "", 3, "Where is the ferry ? <bos> It"),
        ("pairs-quoted.tsv", "", 3, "Where is the ferry ? <bos> It"),
        ("pairs-trailing-comma.csv", "", 3, "Where is the ferry ? <bos> It"),
        (
            "pairs-with-credit.txt",
            "--question-column 1 --answer-column 2",
            16,
            "where is the bell now <bos> the",
        ),
        ("pairs.json", "", 16, "where is the bell now <bos> the"),
    ],
)
def test_pairs_are_read_by_their_headings_and_without_their_quotes(cli, name, options, count, start):
    read = cli(f"corpus --json --pairs {options}", PAIRS / name).json
    assert (read["pairs"], " ".join(read["head"][:7])) == (count, start)


def test_a_gap_in_one_of_two_files_costs_one_pair(cli):
    result = cli("corpus --json", PAIRS / "gap.src", "--answers", PAIRS / "gap.tgt")
    assert result.json["pairs"] == 15 and "Line 5 is blank" in result.err


def test_a_first_pair_that_was_taken_for_headings_is_told_and_can_be_had_back(cli):
    Path("words.csv").write_text("one,un\ntwo,deux\nthree,trois\n")
    assert "--header-row 0" in cli("corpus words.csv --pairs").err
    assert cli("corpus words.csv --pairs --header-row 0 --json").json["pairs"] == 3


def test_pairs_inside_json_records(cli):
    Path("t.jsonl").write_text((json.dumps({"id": 1, "text": {"en": "a", "fr": "b"}}) + "\n") * 2)
    read = cli("corpus t.jsonl --question-column text.fr --answer-column text.en --json").json
    assert read["head"][:3] == ["b", "<bos>", "a"]


def test_a_second_table_below_rows_without_dates_is_not_joined_on(cli):
    Path("two.csv").write_text("no,x\n" + "1,5\n2,9\n3,4\n4,8\n" + "By year\n" + "1,50\n2,90\n")
    assert "“By year” on line 6" in cli("corpus two.csv --column x", status=2).err
    assert cli("corpus two.csv --column x --last-row 5 --json").json["head"] == [5, 9, 4, 8]


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(cli, suffix):
    read = cli("corpus --json", TABLES / f"sales.{suffix}").json
    assert (read["rows"], read["first"], read["head"][:2]) == (12, "2023-01-01", [0.5, 1.5])
    whole = (TABLES / f"sales.{suffix}").read_bytes()
    Path(f"cut.{suffix}").write_bytes(whole[:-700] if suffix == "ods" else whole[:600] + whole[1700:])
    assert "damaged" in cli(f"corpus cut.{suffix}", status=2).err
