"""Which settings go on to the next text: those that the user chose, not those that a text imposed."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from lstmgui.data.dataset import TooShort
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.storage.starters import STARTERS
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run, check_setup

_TOGETHER = {"optimizer", "lr"}  # a rate means nothing without its optimiser


class ChosenSettings:
    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Material, tuple[Settings, Settings]] = WeakKeyDictionary()

    def note(self, material: Material, wanted: Settings, given: Settings) -> None:
        """The user would have had `wanted`; for the sake of this text, the app gave `given`."""
        self._known[material] = wanted, given

    def after(self, run: Run) -> Settings:
        wanted, given = self._known.get(run.material) or (Settings(), self._imposed_on(run))
        now = vars(run.settings)
        chosen = {name for name, value in now.items() if value != getattr(given, name)}
        if chosen & _TOGETHER:
            chosen |= _TOGETHER
        chosen -= run.material.kind.imposed_settings(run.material)
        return replace(wanted, **{name: now[name] for name in chosen})

    def _imposed_on(self, run: Run) -> Settings:
        """For a run that came from a file or a lesson."""
        defaults = run.material.defaults(Settings())
        if defaults != Settings():
            return defaults
        for ready_made in (*(each.settings for each in STARTERS.values()), PRESETS["by-hand"].settings):
            if (run.settings.E, run.settings.H, run.settings.T) == (ready_made.E, ready_made.H, ready_made.T):
                return ready_made
        if run.material.corpus:
            try:
                run.material.dataset(replace(run.settings, N=Settings.N, T=Settings.T)).check()
            except TooShort:
                return Settings(N=run.settings.N, T=run.settings.T)
        return Settings()


def fitted(settings: Settings, material: Material) -> Settings:
    """The settings, with a smaller batch if the text cannot fill theirs. UserError if nothing will do."""
    try:
        check_setup(settings, material, stepping=True)
    except TooShort as short:
        settings = replace(settings, N=short.N, T=short.T)
        check_setup(settings, material, stepping=True)
    return settings
