"""The trained models that the app opens with, one for each language. scripts/build_starter.py makes them."""

from dataclasses import dataclass, replace

from lstmgui.data.settings import Settings
from lstmgui.locations import resource
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import Saved, load_model


@dataclass(frozen=True)
class Starter:
    file: str
    text: str
    settings: Settings
    sentence: str  # to open on
    unit: int  # has learnt to remember whether the text is inside a quotation


# Few enough timesteps for every token to fit on screen, and a rate at which Train improves them for long.
_SETTINGS = Settings(N=32, T=12, E=16, H=40, optimizer="sgd", lr=0.05)
STARTERS = {
    "en": Starter(
        file="storyteller.lstm",
        text="tales-en",
        settings=_SETTINGS,
        sentence='She said "thank you" and went hom',
        unit=2,
    ),
    "ja": Starter(
        file="storyteller-ja.lstm",
        text="tales-kana",
        settings=replace(_SETTINGS, valid_fraction=0.1),
        sentence="ある ひ、 くまが 「いっしょに あそぼう」と いいまし",
        unit=4,
    ),
}


def load_starter(language: str) -> Saved:
    """Its bookmark is on its sentence, with the forward pass done: the next step starts the gradient back."""
    starter = STARTERS[language]
    opening = Bookmark(operation="L", unit=starter.unit, input=starter.sentence)
    return replace(load_model(resource(starter.file)), bookmark=opening)
