"""Reading the keys that set a scene. Whatever a step does not mention stays as the step before left it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from lstmgui.analysis.neuron_choices import NeuronChoices
from lstmgui.data.material import Material
from lstmgui.data.registry import all_kinds
from lstmgui.data.settings import Settings
from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.flags import field_names
from lstmgui.i18n import tr
from lstmgui.lessons.by_hand import with_weights
from lstmgui.lessons.places import view_of
from lstmgui.lessons.scene import Recipe, Scene
from lstmgui.lessons.shapes import (
    MOST_ITERATIONS,
    DataKeys,
    GenerateKeys,
    NeuronKeys,
    RunKeys,
    SettingKeys,
    ShowKeys,
    StepKeys,
    TaskKeys,
    WhatIfKeys,
)
from lstmgui.lessons.sources import (
    STARTERS,
    Folder,
    Options,
    named_material,
    starter,
    typed_material,
    with_options,
)
from lstmgui.readers.archives import RECORDINGS, suffix_of
from lstmgui.stepping.cursor import START
from lstmgui.stepping.program import program_of
from lstmgui.stepping.what_if import Change, CutGradient, CutHandOver, HoldGate, PointAttention
from lstmgui.storage.bookmark import Bookmark
from lstmgui.tokens.sampling import Sampling
from lstmgui.training.memory import memory_needed, sizes_of, weight_count
from lstmgui.training.run import check_setup
from lstmgui.validation import Keys, Mistake, blaming, given, missing, out_of_range, unknown, validated

MOST_WORK = 5e11  # weights × tokens read, for one run: about a minute of training
MOST_BYTES = 200e6
CUTS = {"cut": -1, "cut_encoder": 0}  # the phase in which each key cuts the gradient
_SOURCES = ("corpus", "text", "file", "model")
READING_KEYS = {name for kind in all_kinds() for name in field_names(kind.reading)}


def read_scene(step: StepKeys, last: Scene, folder: Folder) -> Scene:
    scene = last
    if step.run:
        with blaming("run"):
            scene = Scene(checked(named_recipe(step.run, folder)), view=Bookmark(last.view.workspace))
    if step.weights:
        with blaming("weights"):
            scene = replace(scene, run=with_weights(step.weights, scene.run))
    if step.compare:
        compared = []
        for number, keys in enumerate(step.compare, 1):
            with blaming(f"compare[{number}]"):
                compared.append(_compared(keys, scene.run, folder))
        scene = replace(scene, compared=tuple(compared))
    if step.neurons:
        with blaming("neurons"):
            scene = replace(scene, neurons=_neurons(step.neurons, scene))
    scene = replace(scene, view=replace(scene.view, **view_of(step.point or "")))  # type: ignore[arg-type]
    scene = with_view(step, scene)
    with blaming("what_if"):
        changes = tuple(_changes(step.what_if, scene.run, scene.view.input))
    return replace(scene, changes=changes)


def _compared(keys: DataKeys, run: Recipe, folder: Folder) -> Recipe:
    """New weights, on the data that the keys name, or else on that of the step's run."""
    names_data = given(keys).keys() - set(SettingKeys.__struct_fields__)
    if names_data:
        data = RunKeys(**given(keys, names_data))
        run = named_recipe(data, folder)
    untrained = replace(run, saved=None, trained=0, by_hand=())
    return checked(_with_changes(keys, untrained))


def _neurons(keys: NeuronKeys, scene: Scene) -> NeuronChoices:
    signals = scene.run.settings.cell_layer.signals
    if keys.signal is not None and keys.signal not in signals:
        raise unknown(keys.signal, signals, "signal")
    return replace(scene.neurons or NeuronChoices(), **given(keys))


def with_view(keys: StepKeys | TaskKeys, scene: Scene) -> Scene:
    """`show` and `generate`, which a step and its task both have."""
    with blaming("show"):
        _check_names_no_file(keys.show, "input", scene.run)
        view = _view(keys.show or ShowKeys(), scene.view, scene.run)
    with blaming("generate"):
        _check_names_no_file(keys.generate, "prompt", scene.run)
        return replace(scene, view=view, writing=_writing(keys.generate, scene.writing))


def _check_names_no_file(keys: Keys | None, key: str, recipe: Recipe) -> None:
    """A model without tokens may take what is typed for a file's name, and a lesson must not open files."""
    typed = given(keys, (key,)).get(key, "")
    if not recipe.material.has_tokens and suffix_of(typed.strip()) in RECORDINGS:
        raise Mistake(key, tr("Name one of the run's own recordings, without its folder and its ending."))


def with_settings(keys: SettingKeys, recipe: Recipe, key: str) -> Recipe:
    with blaming(key):
        return checked(_with_changes(keys, replace(recipe, by_hand=())))


def _with_changes(keys: SettingKeys, recipe: Recipe) -> Recipe:
    changes = given(keys, SettingKeys.__struct_fields__)
    for name, value in changes.items():
        with blaming(name):
            replace(Settings(), **{name: value}).check_each()
            changed = replace(recipe.settings, **{name: value})
            if recipe.saved and not changed.keeps_weights_of(recipe.settings):
                raise UserError(tr("This needs new weights. Name a corpus in run."))
    return replace(recipe, settings=replace(recipe.settings, **changes))


def checked(recipe: Recipe) -> Recipe:
    material = recipe.material
    settings = recipe.settings
    sizes = sizes_of(settings, material)
    steps = sum(sizes[phase.dimension] for phase in settings.training_network.recurrent_phases)
    work = weight_count(settings, material) * settings.N * steps * recipe.trained
    if (
        work > MOST_WORK
        or memory_needed(settings, material, True) > MOST_BYTES
        or recipe.trained > MOST_ITERATIONS
    ):
        raise UserError(tr("This is too large for a lesson. Lower N, T, H or the number of iterations."))
    check_setup(settings, material, stepping=True)
    return recipe


def named_recipe(keys: RunKeys, folder: Folder) -> Recipe:
    named = given(keys, _SOURCES)
    if len(named) > 1:
        first, second, *_ = named
        raise Mistake(second, tr("Give only one of {first} and {second}.", first=first, second=second))
    if not any(named.values()):
        raise missing("corpus")
    [(key, name)] = named.items()
    options = tuple(given(keys, READING_KEYS).items())
    for field, value in options:
        with blaming(field):
            if key == "model":
                raise UserError(tr("Give only one of {first} and {second}.", first=key, second=field))
            for kind in all_kinds():
                with_options(kind.reading(), ((field, value),)).check()
    with blaming(key):
        if key == "model" or keys.corpus in STARTERS:
            recipe = Recipe.of(folder.model(name) if key == "model" else starter(name))
        else:
            readers: dict[str, Callable[[str, Options], Material]] = {
                "corpus": named_material,
                "text": typed_material,
                "file": folder.material,
            }
            material = readers[key](name, options)
            recipe = Recipe(material, usual_settings(material))
    return _with_changes(keys, replace(recipe, trained=keys.trained))


def usual_settings(material: Material) -> Settings:
    return material.defaults(Settings())


def _view(keys: ShowKeys, last: Bookmark, recipe: Recipe) -> Bookmark:
    settings = recipe.settings
    network = settings.training_network
    program = program_of(network, settings.optimizer)
    timed = {START.name: False} | {
        name: operation.scope == "step"
        for operation in program.operations.values()
        for name in (operation.name, f"{operation.block}.{operation.name}".lstrip("."))
    }
    view = replace(last, **given(keys))
    if keys.operation is not None:
        if keys.operation not in timed:
            raise unknown(keys.operation, timed, "at")
        if timed[keys.operation] and keys.t is None:
            raise missing("t")
    if not timed.get(view.operation):
        if keys.t is not None:
            raise Mistake("t", tr("{name} belongs to no one timestep. Leave t out.", name=view.operation))
        view = replace(view, t=None)
    opening = [
        block.name for block in network.blocks.values() if block in (*network.cells, network.attention)
    ]
    if keys.block is not None and keys.block not in opening:
        raise unknown(keys.block, opening, "block")
    block = view.operation.rpartition(".")[0]
    if keys.block is None and block in opening:
        view = replace(view, block=block)
    if view.input:
        view = replace(view, row=0)
        with blaming("input"):
            recipe.lengths(view.input)  # raises if the model cannot read it
    sizes = {"row": 1 if view.input else settings.N, "unit": settings.H}
    ref = None if keys.t is None else program.find(view.operation, view.block)
    if ref:
        sizes["t"] = recipe.lengths(view.input)[network.phases.index(network.phase_of[ref.block])]
    _check_indices(keys, sizes)
    if keys.weight is None:
        return view
    weights = network.weight_names
    if keys.weight not in weights:
        raise unknown(keys.weight, weights, "weight")
    return replace(view, weight=weights[keys.weight])


def _check_indices(keys: Keys, sizes: Mapping[str, int]) -> None:
    for name, index in given(keys, sizes).items():
        if not 0 <= index < sizes[name]:
            raise out_of_range(name, 0, sizes[name] - 1)


def _writing(keys: GenerateKeys | None, last: Writing) -> Writing:
    for name, value in given(keys, ("temperature", "top_p")).items():
        with blaming(name):
            Sampling(**{name: value}).check(1)
    return replace(last, **given(keys))


def _changes(keys: WhatIfKeys, recipe: Recipe, typed: str) -> Iterator[Change]:
    settings = recipe.settings
    gates = [gate.name for gate in settings.cell_layer.gates if gate.gradient_before]
    for name, value in keys.hold.items():
        with blaming(f"hold.{name}"):
            if name not in gates:
                raise unknown(name, gates)
            yield HoldGate(name, validated(value, float))
    for name in ("cut_encoder", "cut_hand_over", "point"):
        if getattr(keys, name) and not settings.training_network.has_decoder:
            raise Mistake(name, tr("This needs a model of questions and answers."))
    for name, t in given(keys, CUTS).items():
        length = recipe.lengths(typed)[CUTS[name]]
        if not 1 <= t < length:
            raise out_of_range(name, 1, length - 1)
        yield CutGradient(t, CUTS[name])
    if keys.cut_hand_over:
        yield CutHandOver()
    if point := keys.point:
        with blaming("point"):
            if not settings.attention:
                raise UserError(tr("This needs a model with attention."))
            S, T = recipe.lengths(typed)
            _check_indices(point, {"s": S, "t": T, "row": 1 if typed else settings.N})
        yield PointAttention(point.row, point.t, point.s)
