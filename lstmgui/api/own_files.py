"""The files that a run in Python came from or has written, and so may replace."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lstmgui.api import options
from lstmgui.api.train_setup import check_no_text_is_lost
from lstmgui.data.material import Material
from lstmgui.storage.finding import named_texts, sources_of
from lstmgui.storage.model_file import Saved
from lstmgui.storage.stamp import changed_since


@dataclass(frozen=True)
class OwnFile:
    stamp: str | None  # as the run last read or wrote it
    included: Material | None  # the data that is stored in it


@dataclass(frozen=True)
class OwnFiles:
    by_path: Mapping[Path, OwnFile] = field(default_factory=dict)
    latest: Path | None = None

    def adding(self, path: Path, stamp: str | None, saved: Saved) -> "OwnFiles":
        path = path.resolve()
        file = OwnFile(stamp, saved.run.material if saved.includes_text else None)
        return OwnFiles({**self.by_path, path: file}, path)

    def check_replaceable(self, arguments: Namespace, saved: Saved) -> None:
        """Before `saved` is written to the output. Not even --force lets it replace its own data."""
        path = arguments.output.resolve()
        material = saved.run.material
        file = self.by_path.get(path)
        if file and changed_since(path, file.stamp):
            file = None  # another program has written it since
        inputs = [source.path for source in sources_of(material).values()]
        options.check_output(arguments, *inputs, replaces="model" if file else None)
        if file and file.included and not arguments.force:
            kept = {text.sha256 for text, _ in named_texts(material).values()}
            check_no_text_is_lost(file.included, kept, path.parent, [Path.cwd()])
