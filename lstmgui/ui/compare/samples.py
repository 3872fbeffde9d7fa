"""What each run makes of its data, side by side."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QTextEdit

from lstmgui.i18n import tr
from lstmgui.limits import MOST_RUNS
from lstmgui.training.sample import take_sample
from lstmgui.ui.compare.measuring import Measuring
from lstmgui.ui.compare.picture import ComparedPicture
from lstmgui.ui.kind_views import Views, views_of
from lstmgui.ui.run_labels import run_colour, run_key
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets.controls import column, holding, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.one_of import OneOf
from lstmgui.ui.widgets.panel import Panel


class Samples(Panel):
    def __init__(self, context: Context) -> None:
        comparison = context.comparison
        super().__init__(comparison.changed)
        self._context = context
        self._comparison = comparison
        self._samples = Measuring(
            comparison, context.work, partial(take_sample, quick=False), self, take_sample
        )
        self._boxes = [QTextEdit(readOnly=True, tabChangesFocus=True) for _ in range(MOST_RUNS)]
        self._shown = [""] * MOST_RUNS
        for index, box in enumerate(self._boxes):
            named(box, f"compare.sample.{index}", tr("Sample of run {number}", number=index + 1))
            box.setFont(font(13))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            box.setStyleSheet(
                f"QTextEdit {{ border: none; border-left: {px(3)}px solid {run_colour(index)};"
                f" border-radius: 0 }} QTextEdit:focus {{ background: {colours().sunken} }}"
            )
        self._pictures = [OneOf[ComparedPicture]() for _ in range(MOST_RUNS)]
        places = row(spacing=8, margin=3)
        for box, picture in zip(self._boxes, self._pictures, strict=True):
            places.addWidget(box, 1)
            places.addWidget(picture)
        body = holding(places)
        self._figure = Figure("compare.samples", tr("Samples"), body)
        self.setMinimumHeight(px(78))
        self.setMaximumHeight(px(220))  # in a tall window the plots make better use of the rest
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        runs = self._comparison.runs
        self._samples.keep_up()
        shown = [
            views_of(run).compared_sample(run, sample.output)
            for sample, run in zip(self._samples.results, runs, strict=False)
        ]
        if not (self._comparison.trained or all(each.before_training for each in shown)):
            shown = []
        words = views_of(runs[0]) if runs else Views
        self._figure.set_title(tr(words.compared_title))
        self._figure.set_message("" if shown else tr(words.compared_waiting))
        self._figure.set_legend(*dict.fromkeys(key for each in shown for key in each.legend))

        labels = self._comparison.labels
        for index, box in enumerate(self._boxes):
            box.setVisible(index < len(shown))
            html = f"<b>{run_key(index, labels[index])}</b>{shown[index].text}" if index < len(shown) else ""
            if html != self._shown[index]:
                self._shown[index] = html
                box.setHtml(html)
        self._show_pictures(len(shown))

    def _show_pictures(self, count: int) -> None:
        for index, place in enumerate(self._pictures):
            runs = self._comparison.runs
            picture = views_of(runs[index]).compared_picture() if index < count else None
            place.setVisible(picture is not None)
            if picture:
                sampled = self._samples.results[index].output
                title = self._comparison.labels[index]
                place.show_one(picture, self._context).show_sample(runs[index], sampled, title)
