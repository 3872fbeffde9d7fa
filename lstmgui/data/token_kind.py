"""What all kinds of data that are made of tokens do alike."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from lstmgui.data.evaluation import Evaluation
from lstmgui.data.kind import Kind
from lstmgui.data.layout_words import layout_entry, layout_in_words
from lstmgui.data.material import Material
from lstmgui.data.metric import (
    CROSS_ENTROPY,
    PERPLEXITY,
    Baseline,
    Metric,
    perplexity_of,
    uniform_loss,
    unigram_loss,
)
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.sampling import too_large
from lstmgui.tokens.vocabulary import visible

if TYPE_CHECKING:
    from lstmgui.training.run import Run

HEAD_TOKENS = 200

# The window asks at every snapshot, and a long text takes a while to count.
_unigram_losses: WeakKeyDictionary[Material, dict[tuple[int, float], float]] = WeakKeyDictionary()


class TokenKind(Kind):
    def counts(self, corpus: Any) -> dict[str, Any]:
        """What `describe` says of this kind alone."""
        return {}

    def describe(self, corpus: TokenCorpus) -> Result:
        reading = corpus.reading
        values: dict[str, Any] = {
            "tokens": len(corpus.ids),
            "vocabulary": len(corpus.vocabulary),
            "tokenizer": reading.tokenizer,
            "encoding": reading.encoding,
            "unknown_rate": corpus.unknown_rate,
        }
        if reading.column:
            values["column"] = reading.column
        values |= self.counts(corpus)

        head = [corpus.vocabulary[token] for token in corpus.ids[:HEAD_TOKENS]]
        removed = [{"kind": part.kind, "characters": part.characters} for part in corpus.removed]
        removals = ", ".join(f"{tr(part.kind)} ({part.characters:,})" for part in corpus.removed)
        gap = "" if reading.tokenizer == "char" else " "
        return Result(
            values | layout_entry(reading.layout) | {"removed": removed, "notes": corpus.notes, "head": head},
            for_people=values
            | layout_in_words(reading.layout)
            | {"removed": removals or None, "head": gap.join(map(visible, head))},
        )

    def metrics(self, material: Material) -> tuple[Metric, ...]:
        return CROSS_ENTROPY, PERPLEXITY

    def guessing_loss(self, material: Material) -> float:
        return uniform_loss(len(material.vocabulary))

    def baselines(self, run: "Run", sampled: object) -> list[Baseline]:
        found = [Baseline("uniform", tr("uniform"), self.guessing_loss(run.material))]
        if run.material.corpus:
            known = _unigram_losses.setdefault(run.material, {})
            split = run.settings.seed, run.settings.valid_fraction
            if split not in known:
                known[split] = unigram_loss(run.dataset.targets())
            found.append(Baseline("unigram", tr("unigram"), known[split]))
        return found

    def summary(self, run: "Run", held_out: Evaluation, report: Report) -> dict[str, Any]:
        assert run.material.corpus
        return {
            "perplexity": perplexity_of(run.recent("loss")),
            "accuracy": run.recent("accuracy"),
            "valid_perplexity": perplexity_of(held_out.loss),
            "valid_accuracy": held_out.accuracy,
            "vocabulary": len(run.material.vocabulary),
            "unknown_rate": run.material.corpus.unknown_rate,
        }

    def evaluate(self, run: "Run", material: Material, settings: Settings) -> Result:
        assert material.corpus
        dataset = material.dataset(replace(settings, valid_fraction=0))
        score = dataset.evaluation(run.model, dataset.all_batches())
        if score.tokens and not math.isfinite(score.loss):
            raise too_large()
        values = {
            "loss": score.loss,
            "perplexity": perplexity_of(score.loss),
            "accuracy": score.accuracy,
            "unknown_rate": material.corpus.unknown_rate,
            "tokens": score.tokens,
        }
        return Result(values)
