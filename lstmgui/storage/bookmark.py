"""Where the window was when a model was saved."""

from dataclasses import dataclass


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


NO_BOOKMARK = Bookmark()
