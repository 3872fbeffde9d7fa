"""Writing new lines, and telling them from those that are copies of the training data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lstmgui.data.result import Result
from lstmgui.flags import option, whole_number
from lstmgui.i18n import mark, tr
from lstmgui.kinds.language.predict import Continuer, ContinueRequest
from lstmgui.kinds.lines.dataset import LineDataset
from lstmgui.limits import MAX_GENERATED_LINES, MAX_LINE_TOKENS
from lstmgui.storage.finding import missing_text
from lstmgui.tokens.generator import WrittenLine
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class LineRequest(ContinueRequest):
    count: int = option(
        1,
        "--count",
        mark("how many lines a model of lines writes"),
        type=whole_number(1, MAX_GENERATED_LINES),
        metavar="K",
    )


def marked_lines(run: Run, prompt: Sequence[int], drawn: Sequence[int]) -> tuple[WrittenLine, ...]:
    """The lines that were ended among `drawn`. Each begins with the prompt."""
    dataset = run.dataset if run.material.complete else None
    ends = [place + 1 for place, token in enumerate(drawn) if token == run.material.tokens.line_end]
    lines = []
    for start, end in pairwise([0, *ends]):
        line = (*prompt, *drawn[start:end])
        copied = dataset.trains_on(line) if isinstance(dataset, LineDataset) else None
        lines.append(WrittenLine(line[:-1], copied))
    return tuple(lines)


def write_lines(run: Run, request: LineRequest) -> Result:
    vocabulary = run.material.vocabulary
    end = run.material.tokens.line_end
    assert end is not None
    continuer = Continuer(run, request)
    # A line is compared with the training data, so its start is shown as the model read it.
    start = [vocabulary[token] for token in continuer.prompt]
    lines: list[dict[str, Any]] = []
    for _ in range(request.count):
        ids = continuer.write(MAX_LINE_TOKENS)
        if end not in ids:
            continuer.generator.take(end)
        copied = marked_lines(run, continuer.prompt, [*ids, end])[0].copied
        lines.append(continuer.described(start, ids) | {"copied": copied})

    text = "\n".join(line["text"] for line in lines)
    tokens = [token for line in lines for token in (*line["tokens"], vocabulary[end])][:-1]
    values = {
        "text": text,
        "tokens": tokens,
        "lines": lines,
        "unknown": continuer.unknown,
        "seed": continuer.seed,
    }
    return Result(values, continuer.notes + _notes_on_copies(run, lines), text)


def _notes_on_copies(run: Run, lines: list[dict[str, Any]]) -> list[str]:
    if not run.material.complete:
        name = missing_text(run.material)
        return [tr("Without {name}, copies cannot be told from new lines.", name=name)]
    copies = [line["text"] for line in lines if line["copied"]]
    return [tr("Copied from the training data: {lines}", lines=", ".join(copies))] if copies else []
