"""lstmgui generate"""

import secrets
from argparse import ArgumentParser, Namespace
from typing import Any

from lstmgui.answering import Answer, Answerer
from lstmgui.cli import options, output
from lstmgui.errors import UserError
from lstmgui.generation import Generator, Sampling, find_token
from lstmgui.i18n import tr
from lstmgui.limits import MAX_BEAM, MAX_GENERATED_TOKENS
from lstmgui.storage.model_file import read_contents
from lstmgui.text.tokenizers import encode_prompt, pieces, tokenize
from lstmgui.text.vocabulary import Vocabulary, visible
from lstmgui.training.run import Run
from lstmgui.training.settings import MAX_SEED

DEFAULT_LENGTH = 200


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    add, length = parser.add_argument, options.whole_number(0, MAX_GENERATED_TOKENS)
    add("--prompt", default="", metavar="TEXT", help=tr("the text to continue, or the question"))
    add("--length", type=length, metavar="COUNT", help=tr("how many tokens to add"))
    add("--temperature", type=float, metavar="X", help=tr("0 always takes the likeliest token"))
    add("--top-k", type=int, default=0, metavar="K", help=tr("draw from the k likeliest tokens; 0 is off"))
    add("--top-p", type=float, default=1.0, metavar="P", help=tr("draw from the likeliest that add up to p"))
    add("--skip", action="append", default=[], metavar="TOKEN", help=tr("never write this token; repeatable"))
    add("--seed", type=options.whole_number(0, 2**64 - 1), help=tr("the same seed gives the same result"))
    add(
        "--beam",
        type=options.whole_number(1, MAX_BEAM),
        metavar="K",
        help=tr("answer by beam search, K wide"),
    )


def run(arguments: Namespace) -> int:
    saved = read_contents(arguments.model).run
    vocabulary, temperature = saved.material.vocabulary, arguments.temperature
    if temperature is None:
        temperature = 0 if saved.material.pairs else 1
    skip = tuple(_skipped_id(token, vocabulary) for token in arguments.skip)
    sampling = Sampling(temperature, arguments.top_k, arguments.top_p, skip)
    sampling.check(len(vocabulary))
    if arguments.beam and (not saved.material.pairs or temperature):
        raise UserError(tr("--beam is for a model that answers questions, and takes no temperature."))
    seed = secrets.randbelow(MAX_SEED) if arguments.seed is None else arguments.seed
    result = WRITERS[saved.settings.network](saved, arguments, sampling, seed)
    if unknown := result["unknown"]:
        output.note(tr("Unknown tokens in the prompt: {tokens}", tokens=" ".join(map(visible, unknown))))
    if arguments.json:
        output.say_json(result | {"seed": seed})
    else:
        output.say(result["text"])
    return 0


def _continued(saved: Run, arguments: Namespace, sampling: Sampling, seed: int) -> dict[str, Any]:
    vocabulary, tokenizer = saved.material.vocabulary, saved.material.tokenizer
    prompt, unknown = encode_prompt(arguments.prompt, tokenizer, vocabulary)
    generator = Generator(saved.model, vocabulary, prompt, seed)
    length = DEFAULT_LENGTH if arguments.length is None else arguments.length
    tokens = [vocabulary[generator.draw(sampling).token] for _ in range(length)]
    text = "".join(pieces(tokenize(arguments.prompt, tokenizer) + tokens, tokenizer))
    return {"text": text, "tokens": tokens, "unknown": unknown}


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
        return {"text": form.text(ids), "tokens": form.tokens(ids), "log_probability": answer.log_probability}

    result = described(answers[0]) | {"unknown": unknown, "question": [form.vocabulary[k] for k in question]}
    if (attention := answers[0].attention) is not None:
        result["attention"] = attention[: len(result["tokens"])].tolist()
    return result | {"beam": list(map(described, answers))} if arguments.beam else result


WRITERS = {"language": _continued, "seq2seq": _answered}


def _skipped_id(token: str, vocabulary: Vocabulary) -> int:
    found = find_token(token, vocabulary)
    if found is None:
        raise UserError(
            tr("{token} is not a token of this model. Give --skip one token at a time.", token=visible(token))
        )
    return found
