"""lstmgui generate"""

import secrets
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from lstmgui.answering import Answer, Answerer
from lstmgui.cli import options, output, series, texts
from lstmgui.errors import UserError
from lstmgui.generation import Sampling, find_token
from lstmgui.i18n import tr
from lstmgui.limits import MAX_BEAM, MAX_GENERATED_LINES, MAX_GENERATED_TOKENS, MAX_LINE_TOKENS
from lstmgui.storage.finding import missing_text
from lstmgui.storage.model_file import load_model, read_contents
from lstmgui.text.prompts import as_meant, hints
from lstmgui.text.tokenizers import encode_prompt, pieces, tokenize
from lstmgui.text.vocabulary import Vocabulary, visible
from lstmgui.training.run import Run
from lstmgui.training.sample import generator_of, marked_lines
from lstmgui.training.settings import MAX_SEED

DEFAULT_LENGTH = 200


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    add, length = parser.add_argument, options.whole_number(0, MAX_GENERATED_TOKENS)
    add("--prompt", default="", metavar="TEXT", help=tr("the text to continue, or the question"))
    add("--length", type=length, metavar="COUNT", help=tr("how many tokens, or values of a series, to add"))
    add("--temperature", type=float, metavar="X", help=tr("0 always takes the likeliest token"))
    add("--top-k", type=int, default=0, metavar="K", help=tr("draw from the k likeliest tokens; 0 is off"))
    add("--top-p", type=float, default=1.0, metavar="P", help=tr("draw from the likeliest that add up to p"))
    add("--skip", action="append", default=[], metavar="TOKEN", help=tr("never write this token; repeatable"))
    add("--stop", metavar="TOKEN", help=tr("end the text once this token is written"))
    add(
        "--count",
        type=options.whole_number(1, MAX_GENERATED_LINES),
        metavar="K",
        help=tr("how many lines a model of lines writes"),
    )
    add("--seed", type=options.whole_number(0, 2**64 - 1), help=tr("the same seed gives the same result"))
    add(
        "--beam",
        type=options.whole_number(1, MAX_BEAM),
        metavar="K",
        help=tr("answer by beam search, K wide"),
    )
    options.add_output(parser, "FILE.csv", False, tr("for a series: write the forecasts here"))
    series.add_input(parser)


def run(arguments: Namespace) -> int:
    saved = read_contents(arguments.model).run
    options.check_forecast_output(arguments, bool(saved.material.series), arguments.model, arguments.input)
    series.check_input(saved, arguments)
    if saved.material.series:
        source = None if arguments.input is None else texts.source_named(arguments.input)
        series.generate(saved, source, arguments)
        return 0
    vocabulary, temperature = saved.material.vocabulary, arguments.temperature
    if temperature is None:
        temperature = 0 if saved.material.pairs else 1
    skip = tuple(_token_id(token, vocabulary, "--skip") for token in arguments.skip)
    sampling = Sampling(temperature, arguments.top_k, arguments.top_p, skip)
    sampling.check(len(vocabulary))
    if arguments.beam and (not saved.material.pairs or temperature):
        raise UserError(tr("--beam is for a model that answers questions, and takes no temperature."))
    if arguments.count and not saved.material.lines:
        raise UserError(tr("--count is for a model that was trained with --lines."))
    if arguments.stop is not None and saved.material.network != "language":
        raise UserError(tr("--stop is for a model that continues a text."))
    seed = secrets.randbelow(MAX_SEED) if arguments.seed is None else arguments.seed
    result = WRITERS[saved.settings.network](saved, arguments, sampling, seed)
    if unknown := result["unknown"]:
        output.note(tr("Unknown tokens in the prompt: {tokens}", tokens=" ".join(map(visible, unknown))))
    for note in result.pop("notes", ()):
        output.note(note)
    if arguments.json:
        output.say_json(result | {"seed": seed})
    else:
        output.say(result["text"])
    return 0


def _continued(saved: Run, arguments: Namespace, sampling: Sampling, seed: int) -> dict[str, Any]:
    vocabulary, tokenizer, end = saved.material.vocabulary, saved.material.tokenizer, saved.material.line_end
    typed = as_meant(arguments.prompt, vocabulary, saved.material.lines)
    prompt, unknown = encode_prompt(typed, tokenizer, vocabulary)
    # A line is compared with the training data, so it is shown as the model read it.
    start = tokenize(typed, tokenizer) if end is None else [vocabulary[token] for token in prompt]
    stop = None if arguments.stop is None else _token_id(arguments.stop, vocabulary, "--stop")
    generator = generator_of(saved, prompt, seed)

    def written(most: int) -> list[int]:
        ids: list[int] = []
        while len(ids) < (most if arguments.length is None else arguments.length):
            ids.append(generator.draw(sampling).token)
            if ids[-1] in (stop, end):
                break
        return ids

    def described(ids: list[int]) -> dict[str, Any]:
        tokens = [vocabulary[token] for token in ids if token != end]
        return {"text": "".join(pieces(start + tokens, tokenizer)), "tokens": tokens}

    about = {"unknown": unknown, "notes": hints(typed, unknown, vocabulary)}
    if end is None:
        return described(written(DEFAULT_LENGTH)) | about
    saved = load_model(arguments.model).run  # with its text, to tell the copies
    lines: list[dict[str, Any]] = []
    for _ in range(arguments.count or 1):
        ids = written(MAX_LINE_TOKENS)
        if end not in ids:
            generator.take(end)
        lines.append(described(ids) | {"copied": marked_lines(saved, prompt, [*ids, end])[0].copied})
    if not saved.material.complete:
        about["notes"].append(
            tr("Without {name}, copies cannot be told from new lines.", name=missing_text(saved.material))
        )
    elif copies := [line["text"] for line in lines if line["copied"]]:
        about["notes"].append(tr("Copied from the training data: {lines}", lines=", ".join(copies)))
    tokens = [token for line in lines for token in (*line["tokens"], vocabulary[end])][:-1]
    return {"text": "\n".join(line["text"] for line in lines), "tokens": tokens, "lines": lines} | about


def _answered(saved: Run, arguments: Namespace, sampling: Sampling, seed: int) -> dict[str, Any]:
    form = saved.material.pair_format
    question, unknown = form.question(arguments.prompt)
    answerer = Answerer(saved.model, form)
    if arguments.beam:
        answers = answerer.beam(question, arguments.beam, sampling.skip).answers
    else:
        answers = [answerer.sampled(question, sampling, seed)]

    def described(answer: Answer) -> dict[str, Any]:
        ids = answer.tokens[: arguments.length]
        chance = replace(answer, tokens=ids).log_probability
        return {"text": form.text(ids), "tokens": form.tokens(ids), "log_probability": chance}

    result = described(answers[0]) | {"unknown": unknown, "question": [form.vocabulary[k] for k in question]}
    if (attention := answers[0].attention) is not None:
        result["attention"] = attention[: len(result["tokens"])].tolist()
    return result | {"beam": list(map(described, answers))} if arguments.beam else result


WRITERS = {"language": _continued, "seq2seq": _answered}


def _token_id(token: str, vocabulary: Vocabulary, option: str) -> int:
    found = find_token(token, vocabulary)
    if found is None:
        raise UserError(
            tr(
                "{token} is not a token of this model. Give {option} one token at a time.",
                token=visible(token),
                option=option,
            )
        )
    return found
