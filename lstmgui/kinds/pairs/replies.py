"""What an encoder and a decoder reply to a typed question, or to one of their own examples."""

from dataclasses import dataclass

from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.answering import Answer, Answerer, Beam
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import MarkedAnswer, marked_answers
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.sampling import Sampling
from lstmgui.training.run import Run

EXAMPLES = 24


@dataclass(frozen=True, eq=False)
class Reply:
    run: Run
    answer: Answer
    truth: tuple[int, ...] = ()  # where it is known
    unknown: tuple[str, ...] = ()  # typed tokens that the vocabulary lacks
    example: MarkedAnswer | None = None  # what stood in for an empty question
    beam: Beam | None = None
    forced: Answer | None = None  # led by the truth, where `answer` was fed its own output


def reply(run: Run, asked: Writing, example_number: int = 0, report: Report = unwatched) -> Reply:
    codec = pair_codec(run.material)
    example = None
    if asked.prompt.strip() or not run.material.complete:
        question, unknown = codec.question(asked.prompt)
        truth = list[int]()
    else:
        example = _example(run, example_number, wrong_first=asked.decoding == "forced")
        question = list(example.question)
        unknown = []
        truth = list(example.truth)
    if asked.decoding == "forced" and asked.truth.strip():
        truth, strange = codec.answer(asked.truth)
        unknown += strange
    answerer = Answerer(run.model, codec, report=report)
    beam = None
    forced = None
    if asked.decoding == "beam":
        beam = answerer.beam(question, asked.beam)
        answer = beam.answers[0]
    elif asked.decoding == "sampled":
        answer = answerer.sampled(question, Sampling(asked.temperature), asked.seed)
    else:
        (answer,) = answerer.greedy([question])
        forced = answerer.forced(question, truth) if asked.decoding == "forced" and truth else None
    return Reply(run, answer, tuple(truth), tuple(unknown), example, beam, forced)


def _example(run: Run, number: int, wrong_first: bool) -> MarkedAnswer:
    """Teacher forcing makes a difference only after a mistake."""
    examples = marked_answers(run, EXAMPLES)
    if not examples:
        raise UserError(tr("The model's weights are too large to give probabilities. Reset or rewind it."))
    return sorted(examples, key=lambda each: wrong_first and each.right)[number % len(examples)]


def first_slip(own: Answer, truth: tuple[int, ...]) -> int | None:
    """The timestep of the first token that is not the true one."""
    return next((t for t, (a, b) in enumerate(zip(own.tokens, truth, strict=False)) if a != b), None)
