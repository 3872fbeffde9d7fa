"""The strip's row for a recording: its spectrogram stands where a text has its tokens."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lstmgui.i18n import tr
from lstmgui.kinds.labels.codec import SoundCodec
from lstmgui.nn.network import Block
from lstmgui.ui.kinds.labels.spectrogram import draw_frames
from lstmgui.ui.step.strip.rows import Inputs, StripScene
from lstmgui.ui.theme import px


class SoundFrames(Inputs):
    stretch = 1.5

    def height(self, line: int) -> float:
        return px(36)

    def caption(self, scene: StripScene) -> str:
        return tr("sound")

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        codec = scene.trace.run.material.codec
        batch = scene.trace.batch
        assert isinstance(codec, SoundCodec)
        if batch["read"][scene.row, t]:
            # On whole pixels, or a seam would show between frames.
            left = round(area.left())
            column = QRectF(left, area.top(), round(area.right()) - left, area.height())
            draw_frames(painter, column, codec.decibels(batch.xs[scene.row, t : t + 1]))

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {tr("time (ms)"): scene.trace.labels(block.name, scene.row)[t]}
