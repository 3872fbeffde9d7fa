"""A small file of each kind of data. A new kind adds its own, and the contract tests then run on it."""

from dataclasses import dataclass

from lstmgui.data.material import Material
from lstmgui.data.registry import kind_named
from lstmgui.readers.source import open_source
from tests.kinds.labelled import GLIDES, MOODS, RECORDING
from tests.support import NAMES, PAIRS, SMALL, TABLE, TEXT, default_run
from tests.watch.recordings import watched_run


@dataclass(frozen=True)
class Example:
    """A file, and the options with which it is read, a prediction is requested and an own input is given."""

    file_name: str
    contents: str | bytes
    reading: dict
    request: dict
    own_input: dict

    def write(self, folder):
        path = folder / self.file_name
        path.write_bytes(self.contents if isinstance(self.contents, bytes) else self.contents.encode())
        return path


# By a name that begins with the kind's.
EXAMPLES = {
    "text": Example("heron.txt", TEXT, {}, {"prompt": "The ", "seed": 1}, {"text": "The heron"}),
    "lines": Example("names.txt", "\n".join(NAMES), {}, {"count": 3, "seed": 1}, {"text": "ana"}),
    "pairs": Example("words.txt", PAIRS, {}, {"prompt": "otters", "seed": 1}, {"text": "otters"}),
    "series": Example("heat.csv", TABLE, {"column": "heat"}, {"length": 4}, {"text": "2024-02-10"}),
    "labels": Example("moods.tsv", MOODS, {}, {"prompt": "a fine day"}, {"text": "a fine day"}),
    "labels of sounds": Example(
        "glides.zip", GLIDES, {}, {"input": RECORDING}, {"text": str(RECORDING.path)}
    ),
}
# For each kind that does not learn, what gives a run of it.
REPLAYED = {"watched": watched_run}


def example_run(name, folder):
    if name in REPLAYED:
        return REPLAYED[name]()
    example = EXAMPLES[name]
    reading = kind_named(name.split()[0]).reading(**example.reading)
    material = Material.read(open_source(example.write(folder)), reading)
    return default_run(material, **SMALL, valid_fraction=0.2)


def _example_of(run):
    return next(example for example in EXAMPLES.values() if example.file_name == run.material.text.name)


def example_prediction(run):
    kind = run.material.kind
    return kind.predict(run, kind.request(**_example_of(run).request)).values


def example_input(run):
    kind = run.material.kind
    return kind.own_input(**_example_of(run).own_input)
