import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from lstmgui.data.builtin import BUILTIN, builtin_reading, builtin_source, own_source
from lstmgui.data.tasks import all_tasks, task_source
from lstmgui.errors import UserError
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import Source
from tests.support import read_as_text


def still_open(before):
    brackets = before.replace(".", "")
    while brackets != (shorter := re.sub(r"\(\)|\[]|{}|<>", "", brackets)):
        brackets = shorter
    return brackets


def following(before, answer):
    return answer.ljust(10)[len(before.split("_")[1])]


def in_iso(written):
    for form in ("%B %d, %Y", "%m/%d/%y", "%A, %B %d, %Y", "%d %b %Y", "%d.%m.%Y"):
        with suppress(ValueError):
            return datetime.strptime(written, form).date().isoformat()


SOLVERS = {
    "recall": lambda before: before[0],
    "brackets": lambda before: dict(["()", "[]", "{}", "<>"])[still_open(before)[-1]],
    "counting": lambda before: "b" if before.count("b") < before.count("a") else ".",
    "latest": lambda before: before.strip(".?")[-1],
    "sums": lambda before: following(before, str(sum(map(int, before.split("_")[0].split("+"))))),
    "dates": lambda before: following(before, in_iso(before.split("_")[0].strip())),
}
EXTREMES = [
    (kind, size)
    for kind, task in all_tasks().items()
    if task.reading.kind in ("text", "pairs")
    for size in (task.sizes[0], task.sizes[-1])
]
DEFAULTS = [
    (kind, task.default_size) for kind, task in all_tasks().items() if task.reading.kind in ("text", "pairs")
]


@pytest.mark.parametrize(("kind", "size"), dict.fromkeys(EXTREMES + DEFAULTS))
def test_every_answer_follows_from_its_own_line(kind, size):
    corpus = read_as_text(task_source(kind, size))
    lines = corpus.source.data.decode().splitlines()
    assert {len(line) + 1 for line in lines} == {corpus.period}
    for line, answers in zip(lines[:200], corpus.answers.reshape(-1, corpus.period), strict=False):
        places = np.flatnonzero(answers)
        assert len(places) and all(SOLVERS[kind](line[:place]) == line[place] for place in places)


@pytest.mark.parametrize(("kind", "ceiling"), [("recall", 0.14), ("brackets", 0.27), ("counting", 0.5)])
def test_the_last_token_alone_gives_only_chance(kind, ceiling):
    corpus = read_as_text(task_source(kind, all_tasks()[kind].default_size))
    places = np.flatnonzero(corpus.answers)
    before, answers = corpus.ids[places - 1], corpus.ids[places]
    best = sum(max(Counter(answers[before == token]).values()) for token in set(before))
    assert best / len(places) <= ceiling


def test_the_size_means_what_its_label_says():
    def lines(kind, size):
        return task_source(kind, size).data.decode().splitlines()

    assert {line.index("?") for line in lines("recall", 20)} == {20}
    assert len(set(lines("recall", 20))) == 20_000
    assert max(len(still_open(line[:end])) for line in lines("brackets", 4)[:50] for end in range(25)) == 4
    assert {line.strip(".") for line in lines("counting", 6)} == {"a" * n + "b" * n for n in range(2, 7)}


def test_tasks_never_change_since_saved_models_name_them_by_hash():
    assert [task_source(*task).sha256[:12] for task in DEFAULTS] == [
        "0ffa83de5eb0",
        "728b4cfb363e",
        "ece861644ac2",
        "572f81b2b59d",
        "75416ec44ded",
        "6c12ff3bd521",
    ]


def test_a_task_is_known_by_name_and_content():
    source = task_source("recall", 5)
    assert read_as_text(source, TextReading(tokenizer="space")).period == 8
    assert read_as_text(replace(source, origin="typed")).period == 8
    assert read_as_text(Source("recall-5", b"my own notes", "file")).answers is None


@pytest.mark.parametrize(("kind", "size"), [("recall", 0), ("recall", 10**9), ("sorting", 3)])
def test_other_tasks_are_refused(kind, size):
    with pytest.raises(UserError):
        task_source(kind, size)


@pytest.mark.parametrize("key", BUILTIN)
def test_built_in_texts_are_read_whole(key):
    corpus = read_as_text(builtin_source(key), builtin_reading(key))
    assert (corpus.removed, corpus.unknown_rate) == ((), 0)
    assert len(corpus.ids) > {"sentence": 5, "sentence-ja": 5, "python": 200_000}.get(key, 5000)


def test_own_sources_are_found_by_name_and_hash():
    for source in (*map(builtin_source, BUILTIN), task_source("brackets", 3)):
        assert own_source(source.name, source.sha256) == source
        assert own_source(source.name, "0" * 64) is None
    assert own_source("recall-0", "0" * 64) is own_source("alice_11-0.txt", "0" * 64) is None
