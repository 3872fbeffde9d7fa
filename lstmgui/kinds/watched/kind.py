"""A watched pass as a kind of data."""

from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from lstmgui.data.material import Material, TextName
from lstmgui.data.replayed_kind import ReplayedKind
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.i18n import mark
from lstmgui.kinds.watched.calls import Architecture, damaged, from_bytes
from lstmgui.kinds.watched.corpus import CallDataset, WatchedCodec, WatchedPass, WatchedReading, recording_of
from lstmgui.kinds.watched.replay import NETWORK
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report
from lstmgui.readers.source import Source
from lstmgui.storage.layout import entries

if TYPE_CHECKING:
    from lstmgui.stepping.trace import Trace


class WatchedEntries(msgspec.Struct):
    watched: Architecture


class WatchedKind(ReplayedKind):
    name = "watched"
    noun = mark("a pass watched in PyTorch")
    needs = mark("A replay needs a pass that lstmgui.watch has recorded, and {name} is not one.")
    refusal = mark(
        "This is a pass of a PyTorch module, recorded without the rest of its model, so it cannot train or "
        "generate here. Look at it in Step; for other weights or inputs, watch the module again."
    )
    network = NETWORK
    reading = WatchedReading
    optional_settings = frozenset({"T", "bidirectional"})

    def read(self, source: Source, reading: WatchedReading, learnt: object, report: Report) -> WatchedPass:
        module, calls = from_bytes(source.data)
        return WatchedPass(source=source, reading=reading, module=module, calls=calls)

    def codec(
        self, corpus: WatchedPass, learnt: WatchedCodec | None = None, settings: Settings | None = None
    ) -> WatchedCodec:
        if learnt and learnt.module != corpus.module:
            raise damaged()
        return WatchedCodec(corpus.module)

    def stored_codec(self, description: Mapping[str, Any], texts: list[TextName]) -> WatchedCodec:
        return WatchedCodec(entries(description, WatchedEntries).watched)

    def describe(self, corpus: WatchedPass) -> Result:
        return Result(
            msgspec.to_builtins(corpus.module) | {"calls": len(corpus.calls), "notes": corpus.notes}
        )

    def imposed_settings(self, material: Material) -> frozenset[str]:
        return frozenset(field.name for field in fields(Settings))

    def dataset(self, settings: Settings, material: Material) -> CallDataset:
        assert isinstance(material.corpus, WatchedPass)
        return CallDataset(settings, material.corpus)

    def finish_trace(self, trace: "Trace", arrays: dict[str, Array]) -> None:
        """Zeros at the padding, as in PyTorch, and nothing that the recorded pass did not have."""
        recording = recording_of(trace.run)
        for cell in trace.network.cells:
            arrays[f"{cell.name}.dx"] = trace.series(Ref(cell.name, "dx"))
        del arrays["loss"]  # only a stand-in
        real = trace.batch["read"][:, :, None]
        gradients = {"ts", "scored", "dx", *(f"d{z}{end}" for z in trace.cell.states for end in ("", "_n"))}
        for name, array in list(arrays.items()):
            symbol = name.rpartition(".")[2]
            is_weight = name.startswith("grad.")
            never_computed = not recording.call.arriving and (is_weight or symbol in gradients)
            lacks_weight = is_weight and symbol in ("b", "bh") and not recording.module.bias
            if never_computed or lacks_weight:
                del arrays[name]
            elif array.ndim == 3:
                arrays[name] = np.where(real, array, 0)


KIND = WatchedKind()
