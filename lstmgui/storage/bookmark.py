"""Where the window was when a model was saved."""

from dataclasses import dataclass

from lstmgui.stepping.cursor import Schedule


@dataclass(frozen=True)
class Bookmark:
    """Loading checks only the types: the window clamps the numbers and ignores names it does not know."""

    workspace: str = "step"
    operation: str = "batch"
    t: int | None = None
    row: int = 0
    unit: int = 0
    weight: str = "cell.0.Wh"
    step_size: str = "timestep"
    tool: str = "plots"
    block: str = "cell.0"  # the cell that is open, which a bare `operation` belongs to
    input: str = ""  # the learner's own, which Step shows in place of the batch

    def index_in(self, schedule: Schedule) -> int:
        return schedule.find(self.operation, self.t, self.block) or 0


NO_BOOKMARK = Bookmark()
