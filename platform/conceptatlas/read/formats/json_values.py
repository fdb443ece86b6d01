"""Text and lists out of JSON values of whatever type."""

from typing import Any

from conceptatlas.read.fields import storable

Object = dict[str, Any]
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix", "first", "last")


class WrongTypeError(Exception):
    pass


def scalar(name: str, value: Any) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = " ".join(value)  # Crossref's titles, or an abstract kept as sentences
    if isinstance(value, str):
        return storable(value).strip()
    if isinstance(value, dict | list):
        raise WrongTypeError(
            f'"{name}" must be text, not {"a list" if isinstance(value, list) else "an object"}.'
        )
    if value is None or value != value:  # pandas writes NaN for a gap
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def in_lower_case(item: Object) -> Object:
    return {name.strip().lower(): value for name, value in item.items()}


def text_at(item: Object, *names: str) -> str:
    """The first of the names that has a value."""
    for name in names:
        if name in item and (text := scalar(name, item[name])):
            return text
    return ""


def object_at(item: Object, name: str) -> Object:
    value = item.get(name)
    return value if isinstance(value, dict) else {}


def objects_at(item: Object, name: str) -> list[Object]:
    value = item.get(name)
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def texts_at(item: Object, name: str, *inner_names: str) -> list[str]:
    """A list of strings, one string with semicolons, or a list of objects that each have one of `inner_names`."""
    if (value := item.get(name)) is None:
        return []
    entries = value if isinstance(value, list) else scalar(name, value).split(";")
    texts = (
        text_at(entry, *inner_names) if isinstance(entry, dict) else scalar(name, entry) for entry in entries
    )
    return [text for text in texts if text]


def people_at(item: Object, name: str) -> list[tuple[str, Object]]:
    """Each person's name, and the object that describes them, if there is one."""
    if not objects_at(item, name):
        return [(text, {}) for text in texts_at(item, name)]
    people = (entry if isinstance(entry, dict) else {"name": entry} for entry in item[name])
    return [(text, person) for person in people if (text := _whole_name(person))]


def _whole_name(person: Object) -> str:
    parts = (text_at(person, part) for part in _NAME_PARTS)
    return text_at(person, "literal", "name", "display_name") or " ".join(filter(None, parts))
