"""Forecasts in a table's own units, by a network and by the baselines that it should beat."""

from lstmgui.forecasting.forecasts import Continuation, OneStep, continuation, error_by_horizon, one_step
from lstmgui.forecasting.methods import LastValue, Linear, Method, Recurrent
from lstmgui.forecasting.scores import Scores

__all__ = [
    "Continuation",
    "LastValue",
    "Linear",
    "Method",
    "OneStep",
    "Recurrent",
    "Scores",
    "continuation",
    "error_by_horizon",
    "one_step",
]
