"""About the picked token: what the prediction after it depended on, and its neighbours in the embedding."""

from lstmgui.analysis.dependence import Dependence, dependence
from lstmgui.analysis.neighbours import neighbours
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.ranking import two_places
from lstmgui.ui.state.work import Work, Worker
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import Plot
from lstmgui.ui.widgets.table import Entry, TableView

FEWEST_CHARACTERS = 24
FEWEST_WORDS = 8


def _chip(token: str, colour: str) -> str:
    style = f"background: {blend(colour, 0.3).name()}; color: {colours().text}"
    return f"<b style='{style}'>&nbsp;{rich.token(token)}&nbsp;</b>"


class _AboutToken(Panel):
    """Works out something about the picked token, beside the window."""

    def __init__(self, probe: Probe, work: Work, figure: Figure) -> None:
        super().__init__(probe.changed)
        self._probe = probe
        self._figure = figure
        self._worker = Worker(work, self)
        self._asked: object = None
        self.setLayout(column(figure))

    def refresh(self) -> None:
        asked = (self._probe.activity, self._probe.picked)
        if asked != self._asked:
            self._asked = asked
            self._worker.cancel()
            if self._probe.activity:
                self._ask()
            else:
                self._say(tr("There is no text yet."))

    def _ask(self) -> None:
        raise NotImplementedError

    def _say(self, message: str | UserError) -> None:
        self._figure.set_legend()
        self._figure.set_message(str(message))


class DependencePanel(_AboutToken):
    def __init__(self, probe: Probe, work: Work) -> None:
        self._plot = Plot(tr("tokens read, up to the one you click in the text"), tr("gradient length"))
        tip = tr(
            "The gradient of the prediction's log-probability with respect to each token's embedding. "
            "A tall bar means that the prediction is sensitive to that token."
        )
        super().__init__(
            probe, work, Figure("neurons.dependence", tr("What it depended on"), self._plot, tip=tip)
        )
        self._tokens: list[str] = []
        self._plot.describe = self._describe

    def _ask(self) -> None:
        activity = self._probe.activity
        place = self._probe.picked
        vocabulary = self._probe.vocabulary
        assert activity
        if len(activity.model.network.phases) > 1:
            return
        read = [vocabulary[token] for token in activity.passage.ids[: place + 1]]
        self._worker.start(
            lambda report: dependence(activity, place, report),
            lambda found: self._show(found, read, vocabulary[found.predicted]),
            failed=self._say,
        )

    def _show(self, found: Dependence, read: list[str], predicted: str) -> None:
        sizes = found.worth_showing(FEWEST_CHARACTERS if max(map(len, read)) == 1 else FEWEST_WORDS)
        self._tokens = [visible(token) for token in read[-len(sizes) :]]
        self._figure.set_message("")
        self._figure.set_legend(
            tr(
                "after {token} it predicts {next} ({chance})",
                token=_chip(read[-1], colours().lit),
                next=_chip(predicted, colours().forward),
                chance=f"{100 * found.probability:.3g}%",
            )
        )
        self._plot.bars("sizes", range(len(sizes)), sizes, colours().backward)
        self._plot.band("picked", len(sizes) - 1.5, len(sizes) - 0.5, colours().lit)
        self._plot.x_axis.set_names(self._tokens)
        self._plot.fit_range((-0.5, len(sizes) - 0.5))

    def _describe(self, x: float, y: float) -> str:
        place = round(x)
        if not 0 <= place < len(self._tokens):
            return ""
        back = tr("{count} back", count=len(self._tokens) - 1 - place)
        return f"{self._tokens[place]} ({back})\n{number(float(self._plot.data['sizes'][1][place]))}"


class NeighboursPanel(_AboutToken):
    def __init__(self, probe: Probe, work: Work) -> None:
        self._table = TableView("neurons.neighbours.table", "")
        self._table.setStyleSheet("QTableView:!focus { border-color: transparent }")
        tip = tr(
            "The tokens whose embeddings training has moved the same way as the picked token's. "
            "The random values that they started from are left out."
        )
        super().__init__(
            probe, work, Figure("neurons.neighbours", tr("Nearest tokens"), self._table, tip=tip)
        )

    def _ask(self) -> None:
        activity = self._probe.activity
        run = self._probe.run
        assert activity
        vocabulary = run.material.vocabulary
        token = int(activity.passage.ids[self._probe.picked])

        def show(nearest: list[tuple[int, float]]) -> None:
            self._figure.set_message("" if nearest else tr("This token's embedding has not been trained."))
            self._figure.set_legend(_chip(vocabulary[token], colours().lit))
            rows = [(Entry(visible(vocabulary[other])), two_places(cosine)) for other, cosine in nearest]
            self._table.show_rows((tr("token"), tr("cosine")), rows)

        self._worker.start(lambda report: neighbours(run, token), show)
