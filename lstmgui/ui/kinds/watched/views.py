"""A watched pass in the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.kinds.watched.corpus import WatchedPass, recording_of
from lstmgui.stepping.trace import Trace
from lstmgui.ui.kind_views import CorpusFacts, sizes_in_words
from lstmgui.ui.kinds.watched.call_bar import CallBar
from lstmgui.ui.kinds.watched.strip import Arrivals
from lstmgui.ui.replayed_views import ReplayedViews
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.strip.rows import StripRow


class WatchedViews(ReplayedViews):
    title = mark("A pass watched in PyTorch")
    include_tip = mark("The recording is always stored in the file, with the inputs that the module read.")

    def corpus_facts(self, recording: WatchedPass) -> CorpusFacts:
        count = tr_count("{count} call", "{count} calls", len(recording.calls))
        return CorpusFacts(count, tr("recorded in PyTorch"))

    def data_page(self) -> Callable[[Context], QWidget]:
        from lstmgui.ui.kinds.watched.data_page import AgreementPage

        return AgreementPage

    def step_bar(self) -> Callable[[Context], QWidget]:
        return CallBar

    def about_batch(self, trace: Trace) -> tuple[str, ...]:
        read = tr(
            "Your module read {N} rows of up to {T} timesteps. This replays that call in NumPy, "
            "with the same weights, inputs and first states.",
            **sizes_in_words(trace, "NT"),
        )
        if recording_of(trace.run).call.arriving:
            return read, tr("The backward pass starts from the gradients that PyTorch sent back to it.")
        return read, tr("No backward pass reached it. To see gradients, call backward() while it is watched.")

    def time_axis_title(self, material: Material) -> str:
        return tr("timestep")

    def strip_labels(self, trace: Trace, row: int) -> dict[str, list[str]]:
        return {"xs": trace.array_labels("xs", row), "ts": [""] * trace.T}

    def rows_above_cells(self, details: bool) -> list[type[StripRow]]:
        return [Arrivals]


VIEWS = WatchedViews()
