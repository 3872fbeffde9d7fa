"""Which of the window's controls a lesson's step uses, so that the others can be put away."""

import re
from dataclasses import dataclass

from lstmgui.lessons.lesson import Step
from lstmgui.lessons.places import view_of

_STEPPING = ("toolbar.back", "toolbar.step", "step.stage")
_UNDER_PLOTS = {"plots", "gates", "flow"}  # the tools that are reached by way of the plots
# For each field of the view that a task may ask for, the controls that set it.
_SETTERS = {
    "operation": _STEPPING,
    "t": _STEPPING,
    "step_size": ("toolbar.size",),
    "row": ("step.row",),
    "unit": ("step.unit",),
    "input": ("step.input",),
    "tool": ("step.tools",),
    "workspace": ("workspaces",),
}


@dataclass(frozen=True)
class Uses:
    places: frozenset[str]  # what it points at, what its task needs, and the options that it sets
    titles: frozenset[str]  # what its sentences put in bold, which is how they name a control
    tools: frozenset[str]  # those below the cell that it opens
    arithmetic: bool = True

    def has(self, place: str, title: str = "") -> bool:
        """A place is used if any part of it is."""
        return title in self.titles or any(f"{each}.".startswith(f"{place}.") for each in self.places)

    @property
    def plots(self) -> bool:
        if self.has("step.tools") and self.tools <= _UNDER_PLOTS:
            return True
        return any(view_of(place).get("tool") == "plots" for place in self.places)


def uses_of(step: Step) -> Uses:
    places = {step.point, step.task_point}
    if step.task:
        for field in step.task.shows:
            places.update(_SETTERS.get(field, ()))
        places.update(f"generate.{name}" for name in step.task.writes)
        if step.task.trains and step.after.view.workspace != "compare":
            places.add("toolbar.train")
    places.update(f"setting.{name}" for name in step.settings_to_change)
    writing = step.after.writing
    usual = vars(type(writing)())
    places.update(f"generate.{name}" for name, value in vars(writing).items() if value != usual[name])
    prose = " ".join(str(words) for words in (*step.opening, step.result) if words)
    titles = re.findall(r"\*\*(.+?)\*\*", prose)
    tools = {step.scene.view.tool, step.after.view.tool}
    return Uses(frozenset(places), frozenset(titles), frozenset(tools), step.arithmetic)
