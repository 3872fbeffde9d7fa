"""What a lesson can ask about the text that a language model writes. docs/lessons.md lists these."""

import re
from collections.abc import Callable, Sequence

from lstmgui.lessons.facts import Facts, kept, unless_refused
from lstmgui.lessons.indexing import shown_token
from lstmgui.tokens.generator import Generator
from lstmgui.tokens.sampling import Sampling, skipped_ids
from lstmgui.tokens.tokenizers import encode_prompt
from lstmgui.training.sample import generator_of


def _sampling(facts: Facts) -> Sampling:
    writing = facts.writing
    vocabulary = facts.run.material.vocabulary
    skip, _ = skipped_ids(writing.skip.split(), vocabulary)
    sampling = Sampling(writing.temperature, writing.top_k, writing.top_p, skip)
    with unless_refused():
        sampling.check(len(vocabulary))
    return sampling


def _after_prompt(facts: Facts) -> Generator:
    material = facts.run.material
    with unless_refused():
        prompt, _ = encode_prompt(facts.writing.prompt, material.tokenizer, material.vocabulary)
        return generator_of(facts.run, prompt, facts.writing.seed)


def as_text(facts: Facts, ids: Sequence[int]) -> str:
    material = facts.run.material
    gap = "" if material.tokenizer == "char" else " "
    return gap.join(material.vocabulary[token] for token in ids)


@kept
def written_text(facts: Facts) -> str:
    """What Generate has written, or else what it would write."""
    if facts.drawn:
        return as_text(facts, facts.drawn)
    generator = _after_prompt(facts)
    sampling = _sampling(facts)
    with unless_refused():
        return as_text(facts, [generator.draw(sampling).token for _ in range(facts.writing.length)])


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _top_token(facts: Facts) -> str:
    return shown_token(facts, int(_after_prompt(facts).scores.argmax()))


GENERATING_MEASURES: dict[str, Callable[..., float | str]] = {
    "top_token": _top_token,
    "top_chance": lambda facts: float(_after_prompt(facts).probabilities.max()),
    "top_drawn": lambda facts: float(_sampling(facts).chances(_after_prompt(facts).scores).max()),
    "words": lambda facts: len(words_in(written_text(facts))),
    "different_words": lambda facts: len(set(words_in(written_text(facts)))),
}
