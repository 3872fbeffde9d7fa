"""A table as people save it gives what a clean one gives, or a question."""

import datetime
import io
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.kinds.series.column_choice import ask_of_encoding
from lstmgui.kinds.series.corpus import read_series
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.series.selection import select
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source, open_source, typed_source
from lstmgui.readers.tables.questions import Question
from lstmgui.readers.tables.reader import is_table, read_table

FIXTURES = Path(__file__).parent / "fixtures"
DAYS = [datetime.datetime(2023, 1, 25) + datetime.timedelta(day) for day in range(12)]
VALUES = [1200.5, 1310.25, -1420.0, 980.5, 1500.75, 12000.0, 1610.5, 7.0, 1720.5, 1830.0, 1940.5, 2050.25]


def saved(text, name="table.csv"):
    return Source(name, text.encode(), "file")


def selected(table, **choices):
    return select(table, SeriesReading(**choices))


def chosen(text, **choices):
    return selected(read_table(saved(text)), **choices)


def body(separator=",", date="%Y-%m-%d", number=str):
    return "".join(f"{day:{date}}{separator}{number(x)}\n" for day, x in zip(DAYS, VALUES, strict=True))


def german(x):
    return f"{x:,}".translate(str.maketrans(",.", ".,"))


def assert_clean(found, name="sales"):
    assert found.columns == (name,)
    assert found.values[:, 0].tolist() == VALUES
    assert found.times.tolist() == DAYS


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return Source("book.xlsx", data.getvalue(), "file")


@pytest.mark.parametrize(
    ("name", "scale"), [("plain", 1), ("german", 1), ("weather-office", 1), ("newest-first", 1000)]
)
def test_the_same_series_saved_in_four_ways(name, scale):
    plain = np.loadtxt(FIXTURES / "series-plain.csv", delimiter=",", skiprows=1, usecols=1)
    found = selected(read_table(open_source(FIXTURES / f"series-{name}.csv")))
    assert found.values[:3, 0] == pytest.approx(np.array([8.0, 9.2, 10.3]) * scale)
    assert found.values[:, 0] == pytest.approx(plain * scale)
    assert np.array_equal(found.times, np.arange("2023-01-01", "2023-05-01", dtype="datetime64[D]"))


LAYOUTS = {
    "tabs": "date\tsales\n" + body("\t"),
    "bars": "| date | sales |\n|---|---|\n" + "".join(f"| {row} |\n" for row in body(" | ").splitlines()),
    "spaces": "date   sales\n" + body("   "),
    "quoted tabs": '"date"\t"sales"\n' + body("\t", '"%Y-%m-%d"'),
    "sep line": "sep=;\ndate;sales\n" + body(";"),
    "fence": "```csv\ndate,sales\n" + body() + "```\n",
    "titles": "Sales, by day\n\n2024-01-05\n;\ndate;sales\n" + body(";", number=german),
    "details": "latitude,longitude,height\n52.5,13.4,38\n\ndate,sales\n" + body(),
    "dated details": "From:,2023-01-25\nBalance on 5 February 2023:,7\nday,value date,sales\n"
    + "".join(f"{row[:11]}{row}" for row in body().splitlines(True)),
    "comments": "# Exported: today\n# date,sales\n" + body(),
    "comments below the headings": "date,sales\n# Ours, by day\n# See page 4\n# No warranty\n" + body(),
    "units": "date,sales\n,EUR\n" + body(),
    "groups": "When,What\ndate,sales\n" + body(),
    "total": "date,sales\n" + body() + "Total,99999\nSource: our books, 2023, page 4\n",
    "unnamed total": "date,sales\n" + body() + ",99999\n",
    "joined": "date,sales\n" + body().replace("2023-02-01", "\ndate,sales\n2023-02-01"),
    "newest first": "date,sales\n" + "".join(reversed(body().splitlines(True))),
    "shuffled": "date,sales\n" + "".join(sorted(body().splitlines(True), key=lambda row: row[9:])),
    "index": ",date,sales,\n" + "".join(f"{n},{row},\n" for n, row in enumerate(body().splitlines())),
    "parts": "year,month,day,sales\n" + body(",", "%Y,%m,%d"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    assert_clean(chosen(LAYOUTS[layout]))


def test_a_header_of_prices_tickers_and_dates():
    rows = "".join(f"{row},{n % 5}\n" for n, row in enumerate(body().splitlines()))
    assert_clean(chosen("Price,sales,Volume\nTicker,ABC,ABC\nDate,,\n" + rows, column="Sales"))


def test_without_a_header_columns_go_by_number():
    assert_clean(chosen(body()), "2")


@pytest.mark.parametrize(
    "spelling",
    [
        *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%y", "%d %B %Y", "%a, %b %d, %Y", "%Y%m%d"),
        *("%Y年%m月%d日", "令和5年%m月%d日(月)", "R5.%m.%d", "%Y/%m/%d 0:00", "%m/%d/%Y 12:00:00 AM"),
        *(f"%Y-%m-%d 00:00 {zone}" for zone in ("PST", "AEST", "AKDT", "AMT", "UTC")),
        *("%Y-%m-%d 12:00 AM PST", "%Y-%m-%d 12:00a", "%Y-%m-%d 12:00 a.m."),
        *(
            "%Y-%m-%dT00:00:00.000Z",
            "%Y-%m-%d 00:00+0100 [Europe/London]",
            "%Y-%m-%d 00:00:00+09:00",
            "%d. %b. %Y",
            "%Y.%m.%d",
            "%d de %B de %Y",
        ),
    ],
)
def test_spellings_of_dates(spelling):
    assert_clean(chosen("date;sales\n" + body(";", spelling)))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1949-11 1949-12 1950-01", "1949-11 1949-12 1950-01"),
        ("Nov-99 Dez-99 Jan-00", "1999-11 1999-12 2000-01"),
        ("2000-Sept 2000-Oct 2000-Nov", "2000-09 2000-10 2000-11"),
        ("Dec-68 Jan-69 Jan-70", "1968-12 1969-01 1970-01"),
        ("Jan-20 Jan-45 Jan-60", "1920-01 1945-01 1960-01"),
        ("2020Q3 2020Q4 2021Q1", "2020-07 2020-10 2021-01"),
        ("2020-W52 2020-W53 2021-W01", "2020-12-21 2020-12-28 2021-01-04"),
        ("2020M11 2020M12 2021M01", "2020-11 2020-12 2021-01"),
        (
            "2023-03-10T00:00-05:00 2023-03-13T00:00-04:00 2023-03-14T00:00-04:00",
            "2023-03-10 2023-03-13 2023-03-14",
        ),
        ("1999 2000 2001", "1999 2000 2001"),
        ("1672531200 1672531260 1672531320", "2023-01-01T00:00 2023-01-01T00:01 2023-01-01T00:02"),
        (
            "2023-10-29T01:00+02:00 2023-10-29T02:00+02:00 2023-10-29T02:00+01:00",
            "2023-10-29T01 2023-10-29T02 2023-10-29T03",
        ),
    ],
)
def test_other_steps_than_days(cells, expected):
    found = chosen(
        "time,x\n" + "".join(f"{cell},{x}\n" for cell, x in zip(cells.split(), (5, 9, 2), strict=True))
    )
    assert np.array_equal(found.times, np.array(expected.split(), "datetime64[ms]"))


@pytest.mark.parametrize(
    "spelling", ["%b %d", "%d-%b", "%m月%d日", "10:%d", "%j", "%a %b %d 10:00:00 %Y", "20%d"]
)
@pytest.mark.parametrize("order", [1, -1])
def test_less_than_a_date_still_says_which_way_time_runs(spelling, order):
    rows = body(",", spelling).splitlines(True)[:7][::order]
    assert chosen("time,sales\n" + "".join(rows)).values[:, 0].tolist() == VALUES[:7]


def test_numbers_that_may_be_seconds_are_not_taken_for_a_spreadsheets_days_unasked():
    rows = "44928,2\n44927.5,9\n44927,5\n"
    with pytest.raises(Question, match="--dates: spreadsheet, steps"):
        chosen("time,x\n" + rows)
    steps = chosen("time,x\n" + rows, dates="steps")
    assert (steps.values[:, 0].tolist(), steps.times) == ([5, 9, 2], None)
    expected = np.array(["2023-01-01T00", "2023-01-01T12", "2023-01-02T00"], "datetime64[ms]")
    assert np.array_equal(chosen("time,x\n" + rows, dates="spreadsheet").times, expected)
    assert np.array_equal(chosen("date,x\n" + rows).times, expected)


def test_the_headings_that_pandas_gives_a_nameless_series_are_no_data():
    found = chosen(",0\n" + "".join(f"{k},{x}\n" for k, x in enumerate(VALUES)))
    assert found.values[:, 0].tolist() == VALUES


def test_a_total_above_a_short_footnote_is_not_learnt():
    source = saved("when,sales\n" + body(date="day %j") + "Total,25000\nSource: ours\n")
    with pytest.raises(UserError, match=r"“Total” on line 14 .* --last-row"):
        read_series(source, SeriesReading())
    assert read_series(source, SeriesReading(last_row=13)).values[:, 0].tolist() == VALUES


def test_a_footnote_below_rows_without_dates():
    rows = "".join(f"week {k},{x}\n" for k, x in enumerate(VALUES))
    assert (
        chosen(f"when,sales\n{rows}Sales of our shop as the owner gave them\n").values[:, 0].tolist()
        == VALUES
    )


@pytest.mark.parametrize(
    ("headings", "rows", "expected"),
    [
        ("date,hour", "2023-01-01,0930 2023-01-01,2300 2023-01-02,0000", "2023-01-01T09:30"),
        ("date,hour", "2023-01-01,9 2023-01-01,23 2023-01-02,0", "2023-01-01T09"),
        ("date,hour", "2023-01-01,170 2023-01-02,30 2023-01-03,0", "2023-01-01"),  # hours worked
        ("Year,Quarter", "2000,3 2000,4 2001,1", "2000-07"),
        ("Year,Quarter", "2000,Q3 2000,Q4 2001,Q1", "2000-07"),
        ("Year,Period", "2000,Q03 2000,Q04 2001,Q01", "2000-07"),
        ("", "1821 1822 1823", "1821"),
        ("ＹＥＡＲ,ＭＯＮＴＨ", "2000,11 2000,12 2001,1", "2000-11"),
        ("Jahr,kw", "2000,2 2000,3 2000,4", "2000-01-08"),
        ("yyyy,mm", "2000,11 2000,12 2001,1", "2000-11"),
        ("year,mm", "2000,11 2001,12 2002,1", "2000"),  # rainfall
        ("STN,YYYYMMDD", "260,20230130 260,20230131 260,20230201", "2023-01-30"),
    ],
)
def test_a_time_in_several_columns(headings, rows, expected):
    cells = "".join(f"{row},{x}\n" for row, x in zip(rows.split(), (5, 9, 2), strict=True))
    found = chosen(f"{headings},x\n{cells}", column="x")
    assert (found.values[:, 0].tolist(), found.notes) == ([5, 9, 2], ())
    assert found.times[0] == np.datetime64(expected)


@pytest.mark.parametrize(("early", "late"), [("%m/%d/%Y", "%d/%m/%Y"), ("%d/%m/%Y", "%m/%d/%Y")])
def test_days_and_months_that_a_spreadsheet_swapped_where_it_could(early, late):
    days = [datetime.datetime(2023, 1, 1) + datetime.timedelta(day) for day in range(80)]
    rows = "".join(f"{day:{early if day.day <= 12 else late}},{k}.5\n" for k, day in enumerate(days))
    with pytest.raises(Question, match="--dates: mixed"):
        chosen(f"date,x\n{rows}")
    assert chosen(f"date,x\n{rows}", dates="mixed").times.tolist() == days


def test_a_date_that_is_out_of_order_is_named():
    (note,) = chosen("date,sales\n" + body().replace("2023-01-28", "2032-01-28")).notes
    assert "“2032-01-28” and “2023-01-29” on line 6" in note


@pytest.mark.parametrize(
    ("usual", "cell", "missing"),
    [
        (12, "9999.9", True),
        (0.4, "99.99", True),
        (380, "-99.99", True),
        (60, "99.99", False),
        (-70, "-99.9", False),
    ],
)
def test_nines_far_from_every_other_value_are_asked_about(usual, cell, missing):
    text = f"x\n{usual}\n{cell}\n{usual + 0.1}\n{usual - 0.2}\n"
    if missing:
        with pytest.raises(Question, match=f"--missing: {cell}, none"):
            chosen(text)
    assert chosen(text, missing="none" if missing else "").values[1, 0] == float(cell)
    assert np.isnan(chosen(text, missing=cell).values[1, 0])


def test_rows_that_are_passed_over_as_headings_are_told():
    (note,) = chosen(LAYOUTS["units"]).notes
    assert "passed over, on line 2." in note


def test_a_time_of_day_in_a_column_of_its_own():
    found = chosen("Date,Time,x\n13/01/2023,1:00 PM,5\n13/01/2023,11:00 AM,9\n13/01/2023,12:30 AM,2\n")
    assert found.values[:, 0].tolist() == [2, 9, 5]
    assert str(found.times[0]) == "2023-01-13T00:30:00.000"


@pytest.mark.parametrize(
    "number",
    [
        german,
        lambda x: f"${x:,}",
        lambda x: str(x) if x == 980.5 else german(x),
        lambda x: f"{german(x)} €",
        lambda x: f"{x:,}".replace(",", "\u202f").replace(".", ","),
        lambda x: f"{x:,}".replace(",", "'"),
        lambda x: f"({-x:,})" if x < 0 else f"{x:,}",
        lambda x: f"▲{-x}円" if x < 0 else f"{x}円",
        lambda x: f"{-x}-" if x < 0 else f"+{x}",
        lambda x: f"{x:E}".replace("-", "−"),
        lambda x: str(x).translate({c: c + 0xFEE0 for c in range(45, 58)}),
    ],
)
def test_spellings_of_numbers(number):
    assert_clean(chosen("date;sales\n" + body(";", number=number)))


@pytest.mark.parametrize("heading", ["", "sales\n"])
def test_one_column_with_decimal_commas(heading):
    found = chosen(heading + "".join(f"{german(x)}\n" for x in VALUES))
    assert found.values[:, 0].tolist() == VALUES
    assert found.times is None


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "-", "#DIV/0!", "inf", "NaN", "about 7", "7k"])
def test_a_missing_value_is_no_number(cell):
    found = chosen("date,sales\n" + body().replace("1200.5", cell))
    assert np.isnan(found.values[0, 0])
    assert found.values[1:, 0].tolist() == VALUES[1:]
    named = f"Cells such as “{cell}” are no values of sales, and count as missing, on line 2." in found.notes
    assert named == (cell in ("about 7", "7k"))


def test_missing_values_at_the_start_of_a_lone_column_are_counted():
    assert np.isnan(chosen("x\nNA\nNA\n5\n7\n6\n9\n").values[:, 0]).tolist() == [True] * 2 + [False] * 4


STOCKS = "date,stock,price\n" + "".join(
    f"2023-01-{day:02},{stock},{day * day + more}\n"
    for day in range(1, 9)
    for stock, more in (("A", 0), ("B", 50))
)


@pytest.mark.parametrize(
    ("text", "field", "firsts"),
    [
        ("a,b\n1.5,7\n2.5,3\n0.5,9\n", "column", {"a": 1.5, "b": 7}),
        ("a;b\nx;1.234\ny;2.345\nz;1.111\n", "decimal", {"point": 1.234, "comma": 1234}),
        ("d,b\n01/01/2023,4\n01/02/2023,8\n01/03/2023,5\n", "dates", {"day-first": 4, "month-first": 4}),
        (STOCKS, "where", {"all": 1, "stock=A": 1, "stock=B": 51}),
    ],
)
def test_what_is_ambiguous_is_asked(text, field, firsts):
    with pytest.raises(Question, match=f"--{field}: {', '.join(firsts)}") as asked:
        chosen(text)
    assert asked.value.field == field
    assert {choice: chosen(text, **{field: choice}).values[0, 0] for choice in asked.value.choices} == firsts


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("", {}, "no rows"),
        ("date,sales\n", {}, "no rows"),
        ("date,sales\n" + body().replace("2023-01-28", "2023-13-45"), {}, "“2023-13-45” on line 5"),
        ("date,sales\n" + body().replace("2023-01-25", "25 Jan"), {}, "“25 Jan” on line 2"),
        ("Date,Time,x\n?x,1:00,5\n2023-01-13,2:00,9\n2023-01-13,3:00,2\n", {}, "on line 2 .* not a date"),
        ("key,x\n" + body(date="%Y%m%d").replace("20230125", ""), {}, "on line 2 .* not a date"),
        ("date,sales\n" + body().replace("1500.75", "1,500.75"), {}, "Line 6 .* “500.75” is left over"),
        ("date,sales\n" + body().replace("1500.75", '"1500.75'), {}, "Line 6 .* quotes"),
        (STOCKS, {"column": "cost"}, "no column cost. It has: date, stock, price"),
        (STOCKS, {"inputs": ["stock"]}, "stock .* does not hold numbers: line 2 has “A”"),
        (STOCKS, {"where": "stock=C"}, "That column has: A, B"),
        (STOCKS, {"where": "A"}, "COLUMN=VALUE"),
    ],
)
def test_refusals_name_the_cause(text, choices, message):
    with pytest.raises(UserError, match=message):
        chosen(text, **choices)


def test_a_workbook():
    rows = [
        [None, "Our sales"],
        [],
        [None, "date", "sales"],
        *([None, *r] for r in zip(DAYS, VALUES, strict=True)),
    ]
    source = workbook(notes=[["Read me"]], figures=rows)
    assert is_table(source)
    assert_clean(selected(read_table(source)))
    with pytest.raises(Question, match="--sheet: north, south"):
        read_table(workbook(north=rows, south=rows))
    assert read_table(workbook(north=rows, south=rows), Reading(sheet="south")).grid.sheet == "south"
    with pytest.raises(UserError, match="damaged"):
        read_table(Source("book.xlsx", source.data[:-30], "file"))
    with pytest.raises(UserError, match="no rows"):
        read_table(workbook(empty=[]))


def ods_with_merged_shops():
    """Each shop's name is merged over two rows. It stands behind repeated rows and columns."""
    blank = '<table:table-cell table:number-columns-repeated="2"/>'
    text = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'.format
    rows = [text("", "shop") + text("", "sales")]
    for at, x in enumerate(VALUES):
        merged = text('table:number-rows-spanned="2"', "AB"[at // 2 % 2])
        rows.append(("<table:covered-table-cell/>" if at % 2 else merged) + text("", x))
    sheet = f'<table:table-row table:number-rows-repeated="3">{blank}</table:table-row>'
    sheet += "".join(f"<table:table-row>{blank}{row}</table:table-row>" for row in rows)
    data = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / "tables" / "sales.ods") as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            content = old.read(name).decode()
            if name == "content.xml":
                first_row = content.index("<table:table-row")
                content = content[:first_row] + sheet + content[content.index("</table:table>") :]
            new.writestr(name, content)
    return Source("shops.ods", data.getvalue(), "file")


def test_merged_cells_of_ods_count_in_each_of_their_rows_except_for_an_older_model():
    source = ods_with_merged_shops()
    assert read_table(source).cells("shop").tolist() == list("AABB" * 3)
    older = Reading(edition=3, layout=read_table(source).layout)
    assert read_table(source, older).cells("shop").tolist() == ["A", "", "B", ""] * 3


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, f"MAX_TABLE_{limit}", 1)
    for source in (saved(body()), workbook(a=[[1, 2], [3, 4]])):
        with pytest.raises(UserError, match=f"over 1 {limit.lower()}"):
            read_table(source)


def test_a_workbook_is_measured_before_it_is_read(monkeypatch):
    with pytest.raises(UserError, match="columns"):
        read_table(workbook(a=[[1], {"XFD": 2}]))
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to"):
        read_table(workbook(a=[[1]]))


def test_text_columns_keep_their_line_breaks():
    source = saved('Posts\n\nid,text\n1,"One,\ntwo"\n2,"She said ""no"""\n3,NA\n')
    assert read_table(source).cells("TEXT").tolist() == ["One,\ntwo", 'She said "no"', "NA"]
    assert read_table(source).lines.tolist() == [4, 6, 7]


def test_between_tabs_a_quote_is_part_of_the_sentence():
    source = saved('en\tde\n"Go," he said.\t"Geh", sagte er.\n"Why?"\tWarum?\n', "pairs.tsv")
    assert read_table(source).cells("en").tolist() == ['"Go," he said.', '"Why?"']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (body("\t"), True),
        ("date\tshop\tsales\n" + body("\tNorth\t"), True),
        ("3\n1\n4\n1\n5\n9\n", True),
        ("You say goodbye, and I say hello.\n" * 9, False),
        ("".join(f"{n}+{n}\t{2 * n}\n" for n in range(9)), False),
        ("".join(f"{n}. Chapter, and verse\n" for n in range(9)), False),
        ("", False),
    ],
)
def test_pasted_cells_are_told_from_prose(text, expected):
    assert is_table(typed_source(text)) == expected


def test_readers_are_imported_only_when_a_table_is_read():
    code = (
        "import sys, lstmgui.readers.tables.reader; print({'pandas', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def values_of(headings, times):
    rows = "".join(f"{time},{k * k}.5\n" for k, time in times)
    return chosen(f"{headings},x\n{rows}", column="x", where="all")


MONTHS = [(2016 + k // 12, 1 + k % 12) for k in range(36)]
IN_TIME_ORDER = {
    "fiscal years": ("年月", [f"{y - (m < 4)}年度{m}月" for y, m in MONTHS]),
    "fiscal years apart": ("年度,月", [f"{y - (m < 4)},{m}" for y, m in MONTHS]),
    "years that are only called fiscal": ("年度,月", [f"{y},{m}" for y, m in MONTHS]),
    "provisional": ("month", [f"{y}-{m:02}{' (p)' * (y == 2018)}" for y, m in MONTHS]),
    "weeks": ("Year,Week", [f"{2019 + k // 52},{1 + k % 52}" for k in range(40, 76)]),
    "Kalenderwochen": ("Jahr,KW", [f"{2019 + k // 52},{1 + k % 52}" for k in range(40, 76)]),
    "days of the year": ("YEAR,DOY", [f"{2022 + k // 365},{1 + k % 365}" for k in range(350, 386)]),
    "AM and PM apart": (
        "date,time,half",
        [f"2024-01-0{1 + k // 24},{k % 12 or 12}:00,{'AM' if k % 24 < 12 else 'PM'}" for k in range(36)],
    ),
    "午前 and 午後": (
        "タイムスタンプ",
        [
            f"2024/01/0{1 + k // 24} {k % 12 or 12}:00:00 {'午前' if k % 24 < 12 else '午後'} GMT+9"
            for k in range(36)
        ],
    ),
    "午後 first": (
        "日時",
        [f"2024/01/0{1 + k // 24} {'午前' if k % 24 < 12 else '午後'} {k % 12}:00" for k in range(36)],
    ),
    "summer time ends": (
        "time",
        [f"2023-11-05 01:{minute:02} {zone}" for zone in ("EDT", "EST") for minute in range(0, 54, 3)],
    ),
    "another date first": (
        "updated date,day",
        [
            f"2024-03-{1 + k * 7 % 28:02},{np.datetime64('2024-01-01') + np.timedelta64(k, 'D')}"
            for k in range(36)
        ],
    ),
}


@pytest.mark.parametrize("kind", IN_TIME_ORDER)
@pytest.mark.parametrize("order", [1, -1])
def test_rows_end_up_in_time_order_and_each_at_a_time_of_its_own(kind, order):
    headings, times = IN_TIME_ORDER[kind]
    found = values_of(headings, list(enumerate(times))[::order])
    assert found.values[:, 0].tolist() == [k * k + 0.5 for k in range(36)]
    assert len(set(found.times.tolist())) == 36 and not any("out of order" in each for each in found.notes)


@pytest.mark.parametrize("digits", ["0123456789", "０１２３４５６７８９"])
def test_the_newest_year_first_with_its_periods_in_order(digits):
    periods = (f"{y},M" + f"{m:02}".translate(str.maketrans("0123456789", digits)) for y, m in MONTHS)
    times = sorted(enumerate(periods), key=lambda each: -(each[0] // 12))
    assert values_of("Year,Period", times).values[:, 0].tolist() == [k * k + 0.5 for k in range(36)]


@pytest.mark.parametrize(
    ("headings", "least"),
    [("Year,kW", 5), ("Jahr,kW", 5), ("Jahr,KW", 900), ("Year,Week", 900), ("Year,DOY", 900)],
)
def test_what_cannot_be_a_week_or_a_day_of_the_year_does_not_move_the_dates(headings, least):
    found = values_of(headings, [(k, f"{1990 + k},{least + k * 7 % 31}") for k in range(30)])
    assert found.times.tolist() == [datetime.datetime(1990 + k, 1, 1) for k in range(30)]


@pytest.mark.parametrize("total", ["2016年平均", "2016年計", "2016 Total"])
def test_subtotals_among_the_rows_are_left_out(total):
    times = list(enumerate(f"{y}年{m}月" for y, m in MONTHS))
    found = values_of("年月", [*times[:12], (99, total), *times[12:]])
    assert len(found.values) == 36 and "passed over, on line 14." in found.notes[0]
    with pytest.raises(UserError, match="“2016年” on line 14"):
        values_of("年月", [*times[:12], (99, "2016年"), *times[12:]])


@pytest.mark.parametrize("layout", ["[h]:mm", "h:mm"])
def test_a_workbooks_24_o_clock_ends_its_day(layout):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["date", "time", "x"])
    for k in range(48):
        book.active.append([DAYS[k // 24], (1 + k % 24) / 24, k * k])
        book.active.cell(k + 2, 2).number_format = layout
    book.save(data)
    found = selected(read_table(Source("book.xlsx", data.getvalue(), "file")))
    assert found.values[:, 0].tolist() == [k * k for k in range(48)]


def test_a_blank_in_lined_up_columns_does_not_move_its_neighbours():
    rows = [f"{1990 + k}  {k * k:5.1f}  {50 + k * k:5.1f}\n" for k in range(12)]
    rows[3] = "1993          59.0\n"
    found = chosen("year   rain    sun\n" + "".join(rows), column="rain", inputs=["sun"])
    assert np.array_equal(found.values[2:5], [[4, 54], [np.nan, 59], [16, 66]], equal_nan=True)


def test_a_year_that_is_written_only_beside_its_first_month():
    times = [(k, f"{f'平成{y - 1988}年' if m == 1 else ''},{m}月") for k, (y, m) in enumerate(MONTHS)]
    assert np.array_equal(values_of("年,月", times).times, np.arange("2016-01", "2019-01", dtype="M8[M]"))


def test_an_offices_months_by_fiscal_year_with_subtotals_and_a_short_footnote():
    rows = [["年度", "月", "人数"]]
    for k in range(48):
        rows.append([f"令和{2 + k // 12}年度" if k % 12 == 0 else None, f"{(k + 3) % 12 + 1}月", k * k])
        if k % 12 == 11:
            rows.append([None, "計", 6000])
    found = selected(read_table(workbook(a=[*rows, ["資料：総務課"]])))
    assert found.values[:, 0].tolist() == [k * k for k in range(48)]
    assert np.array_equal(found.times, np.arange("2020-04", "2024-04", dtype="M8[M]"))


def test_a_layout_that_was_stored_without_fiscal_years_keeps_its_order():
    source = saved("年度,月,x\n2020,11,5\n2020,12,9\n2020,1,2\n")
    found = selected(read_table(source))
    older = Reading(layout=replace(found.layout, fiscal_years=False))
    assert found.values[:, 0].tolist() == [5, 9, 2]
    assert selected(read_table(source, older)).values[:, 0].tolist() == [2, 5, 9]


def test_the_rows_that_are_given_overrule_the_proposal():
    source = saved("when,what\n0,1\ndate,sales\n" + body())
    table = read_table(source, Reading(header_row=1, first_row=5, last_row=7))
    assert selected(table).columns == ("what",) and table.cells("what").tolist() == [
        "1310.25",
        "-1420.0",
        "980.5",
    ]
    assert list(read_table(source, Reading(header_row=0)).columns) == ["1", "2"]
    with pytest.raises(UserError, match="begins on line 99"):
        read_table(source, Reading(header_row=99))


def test_a_guessed_encoding_that_leaves_no_numbers_is_asked_about():
    source = Source("pounds.csv", ("date,sales\n" + body(number="£{}".format)).encode("cp1252"), "file")
    with pytest.raises(Question, match=r"--encoding: .*Windows-1252"):
        ask_of_encoding(read_table(source, Reading(encoding="Windows-1250")))


def test_rows_of_codes_and_weights_below_the_headings_are_no_data():
    rows = "".join(f"{y}{m:02},{100 + k * k}\n" for k, (y, m) in enumerate(MONTHS))
    found = chosen("品目,総合\n符号,0001\nウエイト,10000\n" + rows)
    assert (found.columns, found.values[:2, 0].tolist()) == (("総合",), [100, 101])
    assert found.times[0] == np.datetime64("2016-01")


def test_headings_that_look_like_years_beside_a_column_of_dates_do_not_turn_the_table():
    rows = "".join(f"{row},1,2,3\n" for row in body().splitlines())
    assert_clean(chosen("date,1605,1801,1925,2002\n" + rows), "1605")


def test_a_table_one_row_past_the_limit_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_ROWS", 1000)
    text = "Title\n\nx,y\n" + "1,5\n" * 1000
    assert len(read_table(saved(text))) == 1000
    with pytest.raises(UserError, match="over 1,000 rows"):
        read_table(saved(text + "1,5\n"), report=pytest.fail)
    with pytest.raises(UserError, match="over 1,000 rows"):
        read_table(saved(text + "1,5\n"), Reading(first_row=600), report=pytest.fail)


@pytest.mark.parametrize("sign", ["\x85", "\u2028"])
def test_only_a_line_end_ends_a_row(sign):
    rows = "".join(f"{day:%Y-%m-%d},wet{sign}cold,{x}\n" for day, x in zip(DAYS, VALUES, strict=True))
    assert chosen("day,remark,sales\n" + rows, column="sales").values[:, 0].tolist() == VALUES


def test_a_time_of_day_that_is_written_with_points():
    rows = "".join(f"13/03/2004;{hour}.30.00;{x}\n" for hour, x in ((23, 2), (19, 9), (18, 5)))
    found = chosen("Date;Time;x\n" + rows)
    assert found.values[:, 0].tolist() == [5, 9, 2]
    assert found.times[0] == np.datetime64("2004-03-13T18:30")
    assert_clean(chosen("Zeit;sales\n" + body(";", "%d.%m.%y"), dates="day-first"))


def test_the_headings_are_the_fullest_of_the_two_comments_above_the_data():
    head = "# Gas, in ppm\n#\n#   decimal    average      trend\n#    date                 (smooth)\n"
    rows = "".join(f"   {2001 + k / 12:8.3f}   {x:8.2f}   {k:8.2f}\n" for k, x in enumerate(VALUES))
    assert chosen(head + rows, column="average").values[:, 0].tolist() == VALUES


def test_a_remark_beside_half_of_the_rows():
    rows = [f"{1990 + k}  {x:8.2f}{'  Provisional' * (k > 8)}\n" for k, x in enumerate(VALUES)]
    assert chosen("year     sales\n" + "".join(rows)).values[:, 0].tolist() == VALUES


def test_short_lines_of_numbers_around_a_spaced_table_are_asked_about():
    rows = "".join(f"{1990 + k}  {x:8.2f}  1.5  2.5  3.5\n" for k, x in enumerate(VALUES))
    source = saved(f"1990  2001\n{rows}-99.9\n")
    with pytest.raises(UserError, match=r"“1990 2001” on line 1 .* --first-row"):
        read_series(source, SeriesReading(column="2"))
    with pytest.raises(UserError, match=r"“-99.9” on line 14 .* --last-row"):
        read_series(source, SeriesReading(column="2", first_row=2))
    series = read_series(source, SeriesReading(column="2", header_row=0, first_row=2, last_row=13))
    assert (series.values[:, 0].tolist(), series.labels([0])) == (VALUES, ["1990"])


def test_a_lone_column_is_the_series_whatever_its_heading():
    assert chosen("time\n1801\n1810\n1850\n").values[:, 0].tolist() == [1801, 1810, 1850]


def test_a_note_lists_its_lines():
    (note,) = chosen("Sales\ndate,sales\n" + body() + "Total,99999\n").notes
    assert note.endswith("on lines 1, 15.")
    (note,) = chosen("# A remark\n\n" * 30 + "date,sales\n" + body() + "Total,99999\n").notes
    assert note.endswith("on lines 1–59, 74.")


@pytest.mark.parametrize(
    ("stream", "expected"), [("Workbook", True), ("Book", True), ("WordDocument", False)]
)
def test_an_old_office_file_is_told_by_its_stream(stream, expected):
    assert is_workbook(b"\xd0\xcf\x11\xe0" + f"{stream}\0".encode("utf-16-le")) == expected


@pytest.mark.parametrize("heading", ["", "#YY MM DD hh mm PRES\n#yr mo dy hr mn hPa\n"])
def test_first_columns_that_spell_the_time_need_no_known_headings(heading):
    times = [DAYS[0] + datetime.timedelta(minutes=10 * k) for k in range(12)]
    rows = [f"{time:%Y %m %d %H %M} {x}\n" for time, x in zip(times, VALUES, strict=True)]
    found = chosen(heading + "".join(reversed(rows)))
    assert (found.values[:, 0].tolist(), found.times.tolist()) == (VALUES, times)


@pytest.mark.parametrize(
    "second", [[1, 2, 3, 4] * 3, [9, 27, 40, 52] * 3, ["North", "South", "East", "West"] * 3]
)
def test_what_stands_beside_a_year_is_not_always_its_month(second):
    found = chosen("".join(f"{2000 + k // 4},{second[k]},{x}\n" for k, x in enumerate(VALUES)), column="3")
    assert (found.values[:, 0].tolist(), found.times) == (VALUES, None)


def test_a_spaced_table_below_a_preamble_that_is_longer_than_it():
    assert_clean(chosen("Notes:   what the figures mean\n" * 18 + "DATE   sales\n" + body("   ")))


def test_calendar_years_that_are_called_fiscal_in_a_table_of_two_series():
    rows = "".join(f"{y},{m},{shop},{k * k}\n" for shop in "AB" for k, (y, m) in enumerate(MONTHS))
    found = chosen("年度,月,店,x\n" + rows, where="店=B")
    assert found.values[:, 0].tolist() == [k * k for k in range(36)]


def test_years_of_two_digits_after_a_century_of_whole_ones():
    years = range(1890, 2011)
    found = values_of("date", [(k, f"15/06/{y if y < 2000 else str(y)[2:]}") for k, y in enumerate(years)])
    assert found.times.tolist() == [datetime.datetime(year, 6, 15) for year in years]


def test_points_in_any_of_the_dates_put_the_day_first():
    found = values_of("date", enumerate(["1/1/2020", "01.02.2020", "01.03.2020"]))
    assert found.times.tolist() == [datetime.datetime(2020, month, 1) for month in (1, 2, 3)]
