"""A small file of each kind of data. A new kind adds its own, and the contract tests then run on it."""

from lstmgui.data.material import Material
from lstmgui.data.registry import kind_named
from lstmgui.readers.source import open_source
from tests.kinds.labelled import GLIDES, MOODS, RECORDING
from tests.support import NAMES, PAIRS, SMALL, TABLE, TEXT, default_run
from tests.watch.recordings import watched_run

# By a name that begins with the kind's.
# The file's name and contents, the options for reading it, a request for a prediction, and an own input.
EXAMPLES = {
    "text": ("heron.txt", TEXT, {}, {"prompt": "The ", "seed": 1}, {"text": "The heron"}),
    "lines": ("names.txt", "\n".join(NAMES), {}, {"count": 3, "seed": 1}, {"text": "ana"}),
    "pairs": ("words.txt", PAIRS, {}, {"prompt": "otters", "seed": 1}, {"text": "otters"}),
    "series": ("heat.csv", TABLE, {"column": "heat"}, {"length": 4}, {"text": "2024-02-10"}),
    "labels": ("moods.tsv", MOODS, {}, {"prompt": "a fine day"}, {"text": "a fine day"}),
    "labels of sounds": ("glides.zip", GLIDES, {}, {"input": RECORDING}, {"text": str(RECORDING.path)}),
}
# For each kind that does not learn, what gives a run of it.
REPLAYED = {"watched": watched_run}


def example_run(name, folder):
    if name in REPLAYED:
        return REPLAYED[name]()
    file_name, contents, options, *_ = EXAMPLES[name]
    path = folder / file_name
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    material = Material.read(open_source(path), kind_named(name.split()[0]).reading(**options))
    return default_run(material, **SMALL, valid_fraction=0.2)


def _example_of(run):
    return next(example for example in EXAMPLES.values() if example[0] == run.material.text.name)


def example_prediction(run):
    kind = run.material.kind
    return kind.predict(run, kind.request(**_example_of(run)[3])).values


def example_input(run):
    kind = run.material.kind
    return kind.own_input(**_example_of(run)[4])
