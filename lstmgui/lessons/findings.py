"""A step's blanks, claims and answer, worked out on one model."""

from collections.abc import Mapping
from dataclasses import dataclass

from lstmgui.lessons.facts import Facts
from lstmgui.lessons.formula import Formula
from lstmgui.lessons.lesson import Step, Words
from lstmgui.lessons.measures import Value
from lstmgui.progress import Report, unwatched


@dataclass(frozen=True, eq=False)
class Findings:
    step: Step
    done: bool  # the result and the answer have been worked out too
    values: Mapping[Formula, Value | None]

    def failures(self, words: Words) -> list[str]:
        """The formulas that stand in the way of saying this."""
        false = [claim for claim in words.claims if not self.values[claim]]
        missing = [blank for blank in words.blanks if self.values[blank] is None]
        task = self.step.task
        if task and task.answer and words is task.words and self.values[task.answer] is None:
            missing.append(task.answer)
        return list(dict.fromkeys(formula.source for formula in (*false, *missing)))

    @property
    def right_choices(self) -> list[int]:
        return [k for k, choice in enumerate(self.step.choices) if self.values[choice.right_if]]


def examine(step: Step, facts: Facts, done: bool, report: Report = unwatched) -> Findings:
    facts.report = report
    facts.view = step.scene.view
    texts = [*step.opening, *([step.result] if done and step.result else [])]
    formulas = [formula for words in texts for formula in (*words.claims, *words.blanks)]
    formulas += [choice.right_if for choice in step.choices if done]
    if step.task and step.task.answer:
        formulas.append(step.task.answer)
    if step.task and step.task.until:
        formulas.append(step.task.until)
    formulas += [blank for slider in step.sliders for blank in slider.words.blanks]
    values: dict[Formula, Value | None] = {}
    for formula in dict.fromkeys(formulas):
        report(len(values) / len(formulas))
        values[formula] = formula(facts)
    return Findings(step, done, values)
