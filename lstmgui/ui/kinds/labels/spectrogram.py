"""A recording's frames as a picture: time runs to the right, and pitch upwards."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lstmgui.nn.functions import Array
from lstmgui.readers.sound import FLOOR_DECIBELS
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale


def loudness_scale() -> Scale:
    theme = colours()
    stops = (theme.sunken, blend(theme.forward, 0.25).name(), theme.forward, theme.text)
    return Scale(FLOOR_DECIBELS, 0, stops)


def loudness_bar() -> ColourBar:
    bar = ColourBar()
    bar.set_scale(loudness_scale(), (f"−{-FLOOR_DECIBELS}", "0 dB"))
    return bar


def draw_frames(painter: QPainter, area: QRectF, decibels: Array) -> None:
    """`decibels` is (T,D): a row for each frame, and a column for each band of pitch."""
    pixels = np.ascontiguousarray(loudness_scale().rgba(decibels.T[::-1]))
    height, width, _ = pixels.shape
    painter.drawImage(area, QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy())
