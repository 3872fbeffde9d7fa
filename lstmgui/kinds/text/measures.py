"""What a lesson can ask about a running text and its batches. docs/lessons.md lists these."""

from collections.abc import Callable

from lstmgui.kinds.language.measures import as_text, words_in, written_text
from lstmgui.kinds.text.batches import Stream
from lstmgui.kinds.text.dataset import streams_of
from lstmgui.kinds.text.own_input import given_answers
from lstmgui.lessons.facts import Facts, Unmeasurable, kept
from lstmgui.lessons.indexing import element, shown_token, whole


def _streams(facts: Facts) -> tuple[Stream, Stream | None]:
    if facts.run.material.corpus is None:
        raise Unmeasurable
    return streams_of(facts.run)


def _training(facts: Facts) -> Stream:
    return _streams(facts)[0]


def _token(facts: Facts, position: int) -> str:
    return shown_token(facts, element(_training(facts).ids, position))


def _start(facts: Facts, row: int, ahead: int = 0) -> int:
    settings = facts.run.settings
    stream = _training(facts)
    position = (facts.run.state.position + whole(ahead) * settings.T) % stream.pairs
    return element(stream.positions(settings.N, 1, position), row, 0)


def _epoch_length(facts: Facts) -> int:
    return _training(facts).iterations_per_epoch(facts.run.settings.N, facts.run.settings.T)


@kept
def _training_text(facts: Facts) -> str:
    return as_text(facts, _training(facts).ids.tolist())


def _real_words(facts: Facts) -> float:
    known = set(words_in(_training_text(facts)))
    words = words_in(written_text(facts))
    if not words:
        raise Unmeasurable
    return sum(word in known for word in words) / len(words)


def _longest_copy(facts: Facts) -> int:
    text = _training_text(facts)
    written = written_text(facts)
    longest = 0
    for start in range(len(written)):
        while start + longest < len(written) and written[start : start + longest + 1] in text:
            longest += 1
    return longest


TEXT_MEASURES: dict[str, Callable[..., float | str]] = {
    "tokens": lambda facts: len(_training(facts)),
    "held_out_tokens": lambda facts: len(_streams(facts)[1] or ()),
    "epoch_length": _epoch_length,
    "token": _token,
    "id": lambda facts, position: element(_training(facts).ids, position),
    "start": _start,
    "right_answers": lambda facts: sum(right for _, _, right in given_answers(facts.trace)),
    "wrong_answers": lambda facts: sum(not right for _, _, right in given_answers(facts.trace)),
    "real_words": _real_words,
    "longest_copy": _longest_copy,
}
