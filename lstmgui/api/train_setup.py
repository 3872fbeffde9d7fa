"""The options of `lstmgui train`, and the run that they describe."""

from argparse import Action, ArgumentError, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from lstmgui.api import texts
from lstmgui.api.models import AnyModel
from lstmgui.api.options import changed_settings, given, is_same_file, paths_among
from lstmgui.data.material import Material
from lstmgui.data.registry import kind_learnt_by
from lstmgui.data.settings import DTYPES, INITS, PREDICTS, Settings
from lstmgui.equations import cell_file
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.networks import NETWORKS
from lstmgui.nn.networks.classifier import POOLS
from lstmgui.nn.update import OPTIMIZERS
from lstmgui.progress import unwatched
from lstmgui.storage.finding import find_source, named_texts
from lstmgui.storage.model_file import Saved
from lstmgui.storage.naming import source_with_answers
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run

CELL_NAMES = (*BUILT_IN_CELLS, *cell_file.EXAMPLES)


def add_settings(parser: ArgumentParser, with_start: bool = True) -> None:
    group = parser.add_argument_group(tr("the model and its training"))
    if with_start:
        start = group.add_mutually_exclusive_group().add_argument
        start("--preset", choices=PRESETS, help=tr("start from these settings"))
        start("--resume", type=Path, metavar="MODEL", help=tr("go on from this model, with its settings"))
    add = group.add_argument
    add("--cell", action=_Cell, help=tr("{names}, or a FILE.toml of your own", names=", ".join(CELL_NAMES)))
    add(
        "--network",
        choices=NETWORKS,
        help=tr("a language model, an encoder and a decoder for pairs, a forecaster, or a classifier"),
    )
    add("-N", type=int, help=tr("rows in a mini-batch"))
    add("-T", type=int, help=tr("timesteps in a mini-batch"))
    add("-E", type=int, help=tr("size of the embedding"))
    add("-H", type=int, help=tr("size of the hidden state"))
    add("--layers", type=int, metavar="L", help=tr("how many cells are stacked"))
    add(
        "--tie",
        action=BooleanOptionalAction,
        help=tr("use the embedding as the output's matrix; needs E = H"),
    )
    add("--reverse", action=BooleanOptionalAction, help=tr("the encoder reads the question backwards"))
    add("--attention", action=BooleanOptionalAction, help=tr("the decoder looks back over the question"))
    add(
        "--peeky",
        action=BooleanOptionalAction,
        help=tr("the decoder sees the encoder's last h at every step"),
    )
    add("--bidirectional", action=BooleanOptionalAction, help=tr("a classifier also reads backwards"))
    add("--pool", choices=POOLS, help=tr("a classifier answers from its last h, or from the mean over time"))
    add("--predict", choices=PREDICTS, help=tr("of a series: the next value itself, or its change"))
    add("--dropout", type=float, metavar="P", help=tr("the share of units to drop in training"))
    add("--optimizer", choices=OPTIMIZERS, help=tr("how the gradient changes the weights"))
    add("--lr", type=float, help=tr("the learning rate"))
    add(
        "--lr-decay",
        type=float,
        metavar="FACTOR",
        help=tr("divide the rate by this after an epoch with no new held-out best"),
    )
    add("--clip", type=float, help=tr("the limit on the gradient's norm; 0 is off"))
    add("--init", choices=INITS, help=tr("the initial embedding: unit variance, or the book's 0.01"))
    add("--weight-scale", type=float, metavar="X", help=tr("multiplies the cell's initial matrices"))
    add("--forget-bias", type=float, metavar="X", help=tr("the forget gate's initial bias"))
    add("--stateful", action=BooleanOptionalAction, help=tr("carry the state from one batch to the next"))
    add("--seed", type=int, help=tr("the same seed gives the same result"))
    add("--dtype", choices=DTYPES, help=tr("the precision of the numbers"))
    held_out = group.add_mutually_exclusive_group().add_argument
    held_out("--valid-fraction", type=float, metavar="SHARE", help=tr("the share to hold out; 0 is none"))
    held_out("--valid", metavar="FILE", help=tr("a second text to hold out instead"))
    add("--valid-encoding", default="auto", metavar="NAME", help=tr("the encoding of --valid"))
    add("--valid-answers", metavar="FILE", help=tr("the answers to --valid, if they are a second file"))


class _Cell(Action):
    """Also notes the file, which -o must not replace."""

    def __call__(self, parser: ArgumentParser, arguments: Namespace, name: Any, _: str | None = None) -> None:
        if name in CELL_NAMES:
            arguments.cell = cell_file.cell_named(name)
        elif name.lower().endswith(cell_file.SUFFIX):
            arguments.cell = cell_file.load_cell(Path(name))
            arguments.cell_file = name
        else:
            raise ArgumentError(self, tr("{names}, or a FILE.toml of your own", names=", ".join(CELL_NAMES)))


def files(arguments: Namespace) -> list[Path]:
    return paths_among(arguments.corpus, arguments.answers, arguments.valid, arguments.valid_answers)


def new_run(arguments: Namespace) -> Run:
    preset = PRESETS[arguments.preset] if arguments.preset else None
    base = preset.settings if preset else Settings()
    # A wrong number is refused before a long text is read.
    asked = replace(base, **given(arguments, Settings))
    asked.check()
    asked.check_forget_bias()
    source = source_with_answers(arguments.corpus, arguments.answers)
    network = arguments.network or (base.network if preset and preset.download else "")
    reading = texts.new_reading(
        source, arguments, preset.reading if preset and preset.download else None, network
    )
    material = _with_second_text(texts.read(source, reading, arguments), arguments)
    base = replace(base, network=material.kind.network) if preset else material.defaults(base)
    return Run.start(texts.fitted(_changed(base, arguments), material, arguments), material)


def resumed(model: AnyModel, arguments: Namespace) -> Saved:
    model.run.material.kind.check_learns()
    nearby = files(arguments)
    saved = model.with_texts(nearby)
    old = saved.run
    settings = _changed(old.settings, arguments)
    for name in settings.fixed:
        if getattr(settings, name) != getattr(old.settings, name):
            value = getattr(old.settings, name)
            raise UserError(
                tr(
                    "This model's {name} is {value}, which cannot change. "
                    "Leave the option out, or start anew without --resume.",
                    name=name,
                    value=value.title if isinstance(value, Definition) else value,
                )
            )
    material = _resumed_material(old.material, arguments)
    run = old.with_material(material, texts.fitted(settings, material, arguments))
    # Whoever included one text has not agreed to pass on another.
    same_text = material.text.hashes == old.material.text.hashes
    in_place = arguments.output and is_same_file(arguments.output, arguments.resume)
    if saved.includes_text and in_place and not arguments.force:
        kept = set(material.text.hashes)
        if material.held_out_text and same_text and arguments.include_text is not False:
            kept.update(material.held_out_text.hashes)
        check_no_text_is_lost(old.material, kept, arguments.resume.parent, nearby)
    return replace(saved, run=run, includes_text=saved.includes_text and same_text)


def check_no_text_is_lost(old: Material, kept: set[str], folder: Path, nearby: list[Path]) -> None:
    """An included text whose hash is not among `kept` must be found somewhere else."""
    for text, source in named_texts(old).values():
        if source is None or text.sha256 in kept:
            continue
        if not find_source(text, len(source.data), folder, nearby, unwatched):
            raise UserError(
                tr(
                    "This model may hold the only copy of its text, {name}. "
                    "Give -o another name, or add --force to replace it.",
                    name=text.name,
                )
            )


def _changed(base: Settings, arguments: Namespace) -> Settings:
    if arguments.optimizer not in (None, base.optimizer):
        base = replace(base, lr=kind_learnt_by(base.network).rate_for(arguments.optimizer))
    return changed_settings(base, arguments)


def _with_second_text(material: Material, arguments: Namespace) -> Material:
    if arguments.valid_answers and not (arguments.valid and material.kind.reads_answers):
        raise UserError(tr("--valid-answers goes with --valid, when training on pairs."))
    if arguments.valid is None:
        return material
    second = source_with_answers(arguments.valid, arguments.valid_answers)
    material = material.holding_out(second, encoding=arguments.valid_encoding)
    texts.say_notes(material.held_out)
    return material


def _resumed_material(old: Material, arguments: Namespace) -> Material:
    source = texts.source_for_model(old, arguments)
    if old.corpus and old.text.names(source) and not source.answers:
        source = replace(source, answers=old.corpus.source.answers)
    reading = texts.reading_for_model(old, source, arguments, as_trained=True)
    same_text = old.text.hashes == source.hashes
    if same_text and old.corpus and reading == old.text.reading:
        material = Material.of(old.corpus, learnt=old.codec)
    else:
        material = texts.read(source, reading, arguments, old)
    if not (same_text and old.held_out_text) or arguments.valid or arguments.valid_fraction is not None:
        return _with_second_text(material, arguments)
    if old.held_out and material.kind is not old.kind:
        reading = old.held_out.reading
        encoding = "auto" if reading.mends else reading.encoding
        return material.holding_out(old.held_out.source, encoding=encoding)
    if old.held_out is None:
        raise UserError(
            tr(
                "This model's held-out text, {name}, was not found. Give it with --valid, "
                "or use --valid-fraction 0.",
                name=old.held_out_text.name,
            )
        )
    return replace(material, held_out_text=old.held_out_text, held_out=old.held_out)
