"""The options that say how to read data, and reading it as they say."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from lstmgui.api.kind_flags import add_flag, add_flags, asked_of, given_flags, not_for, reading_of
from lstmgui.api.options import given
from lstmgui.api.streams import note
from lstmgui.data.builtin import usual_reading
from lstmgui.data.dataset import TooShort
from lstmgui.data.kind import Kind, Recognition
from lstmgui.data.material import Material
from lstmgui.data.recognition import better_kind, recognised
from lstmgui.data.registry import all_kinds, kind_learnt_by, kind_named, usual_kind
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.storage.finding import as_named
from lstmgui.storage.naming import source_with_answers
from lstmgui.training.run import check_setup


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("reading the text"))
    for kind in all_kinds():
        if kind.switch:
            add_flag(group, kind.name, kind.switch)
    group.add_argument(
        "--answers", metavar="FILE", help=tr("for pairs: a second file, with the answer to each line")
    )
    add_flags(group, reading_of)


def source_for_model(material: Material, arguments: Namespace) -> Source:
    return as_named(source_with_answers(arguments.corpus, arguments.answers), material.text)


def _switch_for(kind: Kind, arguments: Namespace) -> bool | None:
    """True for --lines and the like, False for --no-lines, and None if neither is given."""
    return getattr(arguments, kind.name) if kind.switch else None


def _switched_kind(arguments: Namespace, source: Source, network: str) -> Kind | None:
    """The kind that a flag asks for. It must suit `network`, if that is known."""
    switched = {
        kind.switch.name: kind for kind in all_kinds() if kind.switch and _switch_for(kind, arguments)
    }
    if not switched:
        return None
    if len(switched) > 1:
        first, second, *_ = switched
        raise UserError(tr("Give only one of {first} and {second}.", first=first, second=second))
    flag, kind = switched.popitem()
    if network and kind.network != network:
        raise not_for(flag, [kind], source.name, kind_learnt_by(network))
    return kind


def _asked(kind: Kind, source: Source, arguments: Namespace) -> dict[str, Any]:
    if source.answers and not kind.reads_answers:
        owners = [each for each in all_kinds() if each.reads_answers]
        raise not_for("--answers", owners, source.name, kind)
    return asked_of(kind, arguments, reading_of, source.name)


def new_reading(
    source: Source, arguments: Namespace, base: Reading | None = None, network: str = ""
) -> Reading:
    """For a new model. Unless `network` is given, the file and the options say what kind it is."""
    base = base or usual_reading(source)
    kind = _switched_kind(arguments, source, network)
    if kind is None and network:
        kind = kind_learnt_by(network)
    if kind is None and source.origin == "task":
        kind = kind_named(base.kind)
    if kind is None:
        kind = _recognised_kind(source, arguments)
    return base.converted(kind.reading).changed(_asked(kind, source, arguments))


def _recognised_kind(source: Source, arguments: Namespace) -> Kind:
    kind, recognition = recognised(source, given_flags(arguments, reading_of))
    if recognition == Recognition.SURE:
        return kind
    if recognition != Recognition.NO and source.origin == "file":
        note(tr(kind.suggestion, name=source.name))
    return usual_kind()


def reading_for_model(material: Material, source: Source, arguments: Namespace, as_trained: bool) -> Reading:
    """The model's own data is decoded as it was then and, with `as_trained`, also cut as it was."""
    network = material.kind.network
    kind = _switched_kind(arguments, source, network) or material.kind
    if _switch_for(kind, arguments) is False:
        kind = kind_learnt_by(network)
    stored = material.text.reading.converted(kind.reading)
    if material.text.hashes != source.hashes:
        stored = stored.for_another_file()
    elif not as_trained:
        stored = stored.for_the_whole_file()
    return stored.changed_for_model(_asked(kind, source, arguments))


def read(source: Source, reading: Reading, arguments: Namespace, like: Material | None = None) -> Material:
    material = Material.read(source, reading, like)
    assert material.corpus
    if arguments.column and not material.text.reading.column:
        raise UserError(
            tr("{name} is not a table or JSON, so it has no columns. Leave out --column.", name=source.name)
        )
    places_rows = reading.header_row is not None or reading.first_row or reading.last_row
    if places_rows and not (material.text.reading.layout or material.text.reading.column):
        raise UserError(tr("{name} is not read as a table, so it has no rows to choose.", name=source.name))
    say_notes(material.corpus)
    better = None if like else better_kind(material.corpus)
    if better and _switch_for(better, arguments) is None:
        note(tr(better.suggestion, name=source.name))
    return material


def say_notes(corpus: Corpus | None) -> None:
    for each in corpus.notes if corpus else ():
        note(each)


def note_unknown(material: Material) -> None:
    for corpus in (material.corpus, material.held_out):
        if corpus and corpus.unknown_rate:
            note(
                tr(
                    "{share} of the tokens in {name} are unknown to the model's vocabulary.",
                    share=f"{100 * corpus.unknown_rate:.3g}%",
                    name=corpus.source.name,
                )
            )


def fitted(settings: Settings, material: Material, arguments: Namespace) -> Settings:
    """Shrink whichever of N and T was not asked for, if the data cannot fill a batch."""
    asked = given(arguments, Settings)
    if any(material.decides(name) for name in asked):
        note(tr("Each line is read whole and from a zero state, so -T and --stateful have no effect."))
    try:
        check_setup(settings, material)
        return settings
    except TooShort as short:
        smaller = replace(settings, N=short.N, T=short.T)
        if "N" in asked and short.T_for_all_rows:
            smaller = replace(settings, T=short.T_for_all_rows)
        if any(getattr(smaller, name) != asked[name] for name in ("N", "T") if name in asked):
            raise
    note(material.kind.smaller_batch_note(smaller))
    return smaller
