"""Held-out errors on default settings, over five seeds. It needs the files in ../shared/data.

scripts/benchmark forecasts
"""

from threadpoolctl import threadpool_limits

from lstmgui.data.material import Material
from lstmgui.data.tasks import task_named, task_source
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.readers.source import open_source
from lstmgui.training.stopping import stopping_point
from tests.conftest import SHARED_DATA
from tests.support import default_run, trained

SERIES = {
    "daily-min-temperatures.csv": "Temp",
    "seattle-weather.csv": "temp_max",
    "airline-passengers.csv": "Passengers",
    "sp500-2000.csv": "close",
    "pollution.csv": "pm2.5",
    "waves-24": "height",
    "seasons-20": "sales",
    "seasons-8": "sales",
    "walk-1000": "price",
}


def _row(name, column):
    source = task_source(*task) if (task := task_named(name)) else open_source(SHARED_DATA / name)
    material = Material.read(source, SeriesReading(column=column))
    starts = [default_run(material, seed=seed) for seed in range(5)]
    runs = [trained(run, stopping_point(run)) for run in starts]
    scores = [run.dataset.one_step(run.model).scores for run in runs]
    stops, errors = sorted(run.iteration for run in runs), sorted(each.network for each in scores)
    return (
        *(
            f"{name}, {column}",
            f"{material.corpus.rows:,}",
            f"{stops[0]}–{stops[-1]}",
        ),
        *(f"{scores[0].last_value:#.4g}", f"{scores[0].linear:#.4g}", f"{errors[0]:#.4g}–{errors[-1]:#.4g}"),
        str(sum(each.beside_last_value == "better" for each in scores)),
    )


if __name__ == "__main__":
    threadpool_limits(1)
    print("| Series | Rows | Stops at | Last value | Linear | LSTM | “Beats”, of 5 |")
    print("|---|---|---|---|---|---|---|")
    for name, column in SERIES.items():
        if task_named(name) or (SHARED_DATA / name).is_file():
            print("|", " | ".join(_row(name, column)), "|", flush=True)
