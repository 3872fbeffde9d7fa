"""lstmgui generate"""

import secrets
from argparse import ArgumentParser, Namespace

from lstmgui.cli import options, output
from lstmgui.errors import UserError
from lstmgui.generation import Generator, Sampling, find_token
from lstmgui.i18n import tr
from lstmgui.limits import MAX_GENERATED_TOKENS
from lstmgui.storage.model_file import read_contents
from lstmgui.text.tokenizers import encode_prompt, pieces, tokenize
from lstmgui.text.vocabulary import Vocabulary, visible
from lstmgui.training.settings import MAX_SEED

DEFAULT_LENGTH = 200


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    add, length = parser.add_argument, options.whole_number(0, MAX_GENERATED_TOKENS)
    add("--prompt", default="", metavar="TEXT", help=tr("the text to continue"))
    add("--length", type=length, default=DEFAULT_LENGTH, metavar="COUNT", help=tr("how many tokens to add"))
    add("--temperature", type=float, default=1.0, metavar="X", help=tr("0 always takes the likeliest token"))
    add("--top-k", type=int, default=0, metavar="K", help=tr("draw from the k likeliest tokens; 0 is off"))
    add("--top-p", type=float, default=1.0, metavar="P", help=tr("draw from the likeliest that add up to p"))
    add("--skip", action="append", default=[], metavar="TOKEN", help=tr("never write this token; repeatable"))
    add("--seed", type=options.whole_number(0, 2**64 - 1), help=tr("the same seed gives the same result"))


def run(arguments: Namespace) -> int:
    saved = read_contents(arguments.model).run
    vocabulary, tokenizer = saved.material.vocabulary, saved.material.tokenizer
    skip = tuple(_skipped_id(token, vocabulary) for token in arguments.skip)
    sampling = Sampling(arguments.temperature, arguments.top_k, arguments.top_p, skip)
    sampling.check(len(vocabulary))
    prompt, unknown = encode_prompt(arguments.prompt, tokenizer, vocabulary)
    if unknown:
        output.note(tr("Unknown tokens in the prompt: {tokens}", tokens=" ".join(map(visible, unknown))))
    seed = secrets.randbelow(MAX_SEED) if arguments.seed is None else arguments.seed
    generator = Generator(saved.model, vocabulary, prompt, seed)
    tokens = [vocabulary[generator.draw(sampling).token] for _ in range(arguments.length)]
    typed = tokenize(arguments.prompt, tokenizer)
    text = "".join(pieces(typed + tokens, tokenizer))
    if arguments.json:
        output.say_json({"text": text, "tokens": tokens, "unknown": unknown, "seed": seed})
    else:
        output.say(text)
    return 0


def _skipped_id(token: str, vocabulary: Vocabulary) -> int:
    found = find_token(token, vocabulary)
    if found is None:
        raise UserError(
            tr("{token} is not a token of this model. Give --skip one token at a time.", token=visible(token))
        )
    return found
