"""Checking parsed TOML or JSON against declared shapes. msgspec checks; this words its complaints."""

import difflib
import re
import typing
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr

Shape = TypeVar("Shape")
_KINDS: dict[type, str] = {
    inspect.StrType: mark("This must be text in quotes."),
    inspect.LiteralType: mark("This must be text in quotes."),
    inspect.IntType: mark("This must be a whole number."),
    inspect.FloatType: mark("This must be a number."),
    inspect.BoolType: mark("This must be true or false."),
    inspect.ListType: mark("This must be a list in square brackets."),
    inspect.VarTupleType: mark("This must be a list in square brackets."),
}


class Keys(msgspec.Struct, forbid_unknown_fields=True):
    """A table that a person types, where an unknown key is a slip. None stands for a key left out."""


class Mistake(UserError):
    """`key` is a path such as compare[2].H, in which lists count from 1."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}" if key else cause)
        self.key = key
        self.cause = cause


def validated(values: object, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        raise _reworded(str(error), values, shape) from None
    except UnicodeEncodeError:  # JSON can spell a key with half a character
        raise Mistake("?", tr("This must be text in quotes.")) from None


def optional_keys(*records: type) -> type[Keys]:
    """A table that may set any field of these dataclasses."""
    hints = {name: hint for record in records for name, hint in typing.get_type_hints(record).items()}
    fields = [(name, hint | None, None) for name, hint in hints.items()]
    return typing.cast(type[Keys], msgspec.defstruct("OptionalKeys", fields, bases=(Keys,)))


def given(keys: Keys | None, among: Collection[str] | None = None) -> dict[str, Any]:
    """The keys that were not left out."""
    values = msgspec.structs.asdict(keys) if keys else {}
    return {key: value for key, value in values.items() if value is not None and (not among or key in among)}


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Whatever is refused inside the block lies at `key`, or below it."""
    try:
        yield
    except Mistake as inner:
        raise Mistake(".".join(filter(None, (key, inner.key))), inner.cause) from None
    except UserError as error:
        raise Mistake(key, str(error)) from None


def missing(key: str) -> Mistake:
    return Mistake(key, tr("This key is missing."))


def unknown(name: str, known: Iterable[str], key: str = "") -> Mistake:
    names = list(known)
    if close := difflib.get_close_matches(name, names, 1):
        return Mistake(key, tr("“{name}” is not known. Did you mean “{close}”?", name=name, close=close[0]))
    return Mistake(key, tr("“{name}” is not known. Choose from: {names}.", name=name, names=", ".join(names)))


def out_of_range(key: str, least: int, most: int) -> Mistake:
    return Mistake(key, tr("This must be from {least} to {most}.", least=least, most=f"{most:,}"))


def _reworded(message: str, value: Any, shape: type) -> Mistake:
    """msgspec's message gives the place; the shape and the value there give the cause."""
    place = re.search(r" - at `\$([\w.\[\]]*)`$", message)
    key = ""
    kind = _branch(inspect.type_info(shape), value)
    for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", place[1] if place else ""):
        if name:
            key = f"{key}.{name}".lstrip(".")
            value = value[name]
            kind = _fields(kind)[name].type
        else:
            key = f"{key}[{int(index) + 1}]"
            value = value[int(index)]
            kind = kind.item_type
        kind = _branch(kind, value)
    match kind, value:
        case inspect.StructType() | inspect.DataclassType(), dict():
            fields = _fields(kind)
            prefix = f"{key}." if key else ""
            if message.startswith("Object contains unknown field"):
                name = next(name for name in value if name not in fields)
                return unknown(name, fields, prefix + name)
            if absent := [name for name, field in fields.items() if field.required and name not in value]:
                return missing(prefix + absent[0])
        case inspect.LiteralType(names), str():
            return unknown(value, map(str, names), key)
        case inspect.IntType(ge=int(least), le=int(most)), int() if not isinstance(value, bool):
            return out_of_range(key, least, most)
        case inspect.StrType(max_length=int(most)), str():
            return Mistake(key, tr("This is too long: the limit is {limit} characters.", limit=most))
        case inspect.ListType(min_length=int(least), max_length=int(most)), list():
            return Mistake(key, tr("There must be {least} to {most} of these.", least=least, most=most))
    return Mistake(key, tr(_KINDS.get(type(kind), mark("This must be a table of keys and values."))))


def _branch(kind: inspect.Type, value: object) -> Any:
    """Of a union, the table if the value is one, or else the first member."""
    members = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    return next((each for each in members if hasattr(each, "fields") and isinstance(value, dict)), members[0])


def _fields(kind: inspect.StructType | inspect.DataclassType) -> dict[str, inspect.Field]:
    return {field.encode_name: field for field in kind.fields}
