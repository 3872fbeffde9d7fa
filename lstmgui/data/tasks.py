"""Generated data with a known rule. Each kind brings its own; saved models find them by name and hash."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lstmgui.data.registry import all_kinds
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source

# ASCII codes and which of them are answers, a row for each episode, without the line end.
Episodes = tuple[NDArray[np.uint8], NDArray[np.bool_]]


@dataclass(frozen=True)
class GeneratedTask:
    title: str
    description: str
    size_label: str
    default_size: int
    sizes: range
    generate: Callable[[int], Episodes | bytes]  # for a size
    reading: Reading
    # For tokens typed without their answers: the right answer at each place that asks for one.
    solve: Callable[[Sequence[str]], dict[int, str]] | None = None


@cache
def all_tasks() -> dict[str, GeneratedTask]:
    return {name: task for kind in all_kinds() for name, task in kind.tasks().items()}


def task_source(name: str, size: int) -> Source:
    tasks = all_tasks()
    if name not in tasks:
        raise UserError(
            tr("There is no task called {name}. Choose one of {names}.", name=name, names=", ".join(tasks))
        )
    task = tasks[name]
    if size not in task.sizes:
        raise UserError(
            tr("This task's size must be between {low} and {high}.", low=task.sizes[0], high=task.sizes[-1])
        )
    made = task.generate(size)
    data = made if isinstance(made, bytes) else _one_to_a_line(made[0])
    return Source(f"{name}-{size}", data, "task")


def task_named(full_name: str) -> tuple[str, int] | None:
    """The task and the size in a name such as "recall-20". A task alone has its usual size."""
    if "." in full_name:  # a file's name: no need to import every kind
        return None
    tasks = all_tasks()
    if full_name in tasks:
        return full_name, tasks[full_name].default_size
    name, _, size = full_name.partition("-")
    if name in tasks and size in map(str, tasks[name].sizes):
        return name, int(size)
    return None


def task_of(source: Source) -> GeneratedTask | None:
    if source.origin != "task":
        return None
    named = task_named(source.name)
    return all_tasks()[named[0]] if named else None


def scored_characters(source: Source) -> tuple[NDArray[np.bool_], int] | None:
    """Which characters of a task are answers, and the length of an episode. None for any other text."""
    named = task_named(source.name)
    if named is None:
        return None
    name, size = named
    made = all_tasks()[name].generate(size)
    if isinstance(made, bytes) or _one_to_a_line(made[0]) != source.data:
        return None
    text, answers = made
    with_line_ends = np.pad(answers, ((0, 0), (0, 1)))
    return with_line_ends.ravel(), text.shape[1] + 1


def ascii_codes(characters: str) -> NDArray[np.uint8]:
    return np.frombuffer(characters.encode("ascii"), np.uint8)


def _one_to_a_line(text: NDArray[np.uint8]) -> bytes:
    return np.pad(text, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
