"""A step as it reads in one language: any value may be given as `{ en = …, ja = … }`."""

from typing import Any

from lstmgui.i18n import LANGUAGES

_TEXTS = ("title", "text", "question", "task", "result")  # these keep all their languages


def in_language(step: Any, code: str) -> Any:
    if not isinstance(step, dict):
        return step
    return {
        key: _within(value, code) if key in _TEXTS else chosen(value, code) for key, value in step.items()
    }


def chosen(value: Any, code: str) -> Any:
    if isinstance(value, dict) and value and value.keys() <= LANGUAGES.keys():
        value = value.get(code, next(iter(value.values())))
    return _within(value, code)


def _within(value: Any, code: str) -> Any:
    if isinstance(value, list):
        return [_within(each, code) for each in value]
    if isinstance(value, dict):
        return {key: chosen(each, code) for key, each in value.items()}
    return value
