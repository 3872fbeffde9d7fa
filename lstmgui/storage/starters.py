"""The trained models that the app opens with, one for each language. scripts/build_starter.py makes them."""

from dataclasses import dataclass

from lstmgui.data.settings import Settings
from lstmgui.locations import resource
from lstmgui.storage.model_file import Saved, load_model


@dataclass(frozen=True)
class Starter:
    file: str
    text: str
    settings: Settings
    iterations: int


# Few enough timesteps for every token to fit on screen. The texts are short: a larger model, or Adam,
# would have learnt all that it can of them within a second of pressing Train.
STARTERS = {
    "en": Starter(
        "starter.lstm", "stories-en", Settings(N=32, T=12, E=16, H=32, optimizer="sgd", lr=0.5), 1800
    ),
    "ja": Starter(
        "starter-ja.lstm", "stories-kana", Settings(N=32, T=12, E=16, H=24, optimizer="sgd", lr=0.25), 2400
    ),
}


def load_starter(language: str) -> Saved:
    return load_model(resource(STARTERS[language].file))
