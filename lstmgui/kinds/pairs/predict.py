"""Answering a question, as a command or the sample card asks."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lstmgui.data.request import TokenRequest, unknown_in_prompt
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.flags import option, whole_number
from lstmgui.i18n import mark, tr
from lstmgui.kinds.pairs.answering import Answer, Answerer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.dataset import PairDataset
from lstmgui.limits import MAX_BEAM
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.questions import reading_order
from lstmgui.stepping.what_if import Force, forces, intervention
from lstmgui.training.run import Run

if TYPE_CHECKING:
    from lstmgui.stepping.trace import Trace

SAMPLE_QUESTIONS = 6


@dataclass(frozen=True, kw_only=True)
class AnswerRequest(TokenRequest):
    beam: int = option(
        0, "--beam", mark("answer by beam search, K wide"), type=whole_number(1, MAX_BEAM), metavar="K"
    )


@dataclass(frozen=True, eq=False)
class MarkedAnswer:
    """A greedy answer beside the true one."""

    question: tuple[int, ...]
    tokens: tuple[int, ...]
    truth: tuple[int, ...]
    right: bool
    attention: Array | None  # (T,S) in the question's reading order
    held_out: bool  # where nothing is held out, the questions are some that it trains on


def answer_question(run: Run, request: AnswerRequest) -> Result:
    codec = pair_codec(run.material)
    sampling = request.sampling(codec.vocabulary, usual_temperature=0)
    if request.beam and sampling.temperature:
        raise UserError(tr("--beam is for a model that answers questions, and takes no temperature."))
    question, unknown = codec.question(request.prompt)
    seed = request.chosen_seed()
    answerer = Answerer(run.model, codec)
    if request.beam:
        answers = answerer.beam(question, request.beam, sampling.skip).answers
    else:
        answers = [answerer.sampled(question, sampling, seed)]

    def described(answer: Answer) -> dict[str, Any]:
        ids = answer.tokens[: request.length]
        chance = replace(answer, tokens=ids).log_probability
        return {"text": codec.text(ids), "tokens": codec.tokens(ids), "log_probability": chance}

    best = answers[0]
    values = described(best)
    values |= {"unknown": unknown, "question": [codec.vocabulary[token] for token in question]}
    if best.attention is not None:
        values["attention"] = best.attention[: len(values["tokens"])].tolist()
    if request.beam:
        values["beam"] = [described(answer) for answer in answers]
    return Result(values | {"seed": seed}, unknown_in_prompt(unknown), values["text"])


def marked_answers(run: Run, count: int = SAMPLE_QUESTIONS) -> tuple[MarkedAnswer, ...]:
    """Always to the same questions, so that what changes is the model."""
    dataset = run.dataset
    assert isinstance(dataset, PairDataset)
    held_out = len(dataset.held_out) > 0
    pairs = dataset.held_out_pairs if held_out else dataset.pairs
    chosen = dataset.held_out if held_out else dataset.training

    def marked(pair: int, answer: Answer) -> MarkedAnswer:
        truth = tuple(pairs.answer(pair).tolist())
        right = answer.tokens == truth and not pairs.unknown[pair]
        return MarkedAnswer(answer.question, answer.tokens, truth, right, answer.attention, held_out)

    questions = [pairs.question(pair).tolist() for pair in chosen[:count]]
    try:
        answers = Answerer(run.model, pair_codec(run.material)).greedy(questions)
    except UserError:  # the weights are too large
        return ()
    return tuple(map(marked, chosen, answers))


def own_answer(trace: "Trace", row: int, report: Report = unwatched) -> Answer:
    """What the model answers to one row's question under the trace's what-ifs, fed its own output."""
    model = replace(trace.model, dropout=False)
    on_this_row = [each for each in forces(model.network, trace.changes) if each.row in (None, row)]
    forced = [Force(each.ref, each.unit, each.value) for each in on_this_row]
    answerer = Answerer(model, pair_codec(trace.run.material), intervention(forced), report)
    question = trace.batch.xs[row, reading_order(trace, row)].tolist()
    return answerer.greedy([question])[0]
