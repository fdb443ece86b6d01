"""The Anthology's people and venues, from the files beside its XML: data/json today, data/yaml before."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields
from conceptatlas.read.files import Tree, gunzip
from conceptatlas.read.identity.same_paper import slug
from conceptatlas.read.records import Problem

Person = tuple[str, str]  # name, id


class AnthologyIndex:
    """Without those files, names stay as printed and venues are their ids in capitals."""

    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree = tree
        self._folder = folder
        self.acronym, self.person = cache(self._acronym), cache(self._person)
        self.problems: list[Problem] = []

    def _acronym(self, venue: str) -> str:
        entry = self._venues.get(venue) or (venue.isalnum() and self._load(f"yaml/venues/{venue}.yaml"))
        stated = entry.get("acronym") if isinstance(entry, dict) else None
        return str(stated or venue.upper())

    def _person(self, written: str, stated_id: str) -> Person | None:
        """As the makers' acl-anthology package does: a name alone gives a verified person only if it fits no other."""
        if not (name := fields.one_line(written)):
            return None
        names, by_slug = self._people
        if stated_id and stated_id != "unverified":
            return names.get(stated_id, name), stated_id
        key = slug(name)
        if len(fitting := by_slug.get(key, set())) == 1 and all(fitting):
            return names[min(fitting)], min(fitting)
        return name, f"{key}/unverified" if self._verified is not None or key in names else key

    @cached_property
    def _venues(self) -> dict[str, Any]:
        venues = self._load("json/venues.json")
        return venues if isinstance(venues, dict) else {}

    @cached_property
    def _verified(self) -> Any:
        people = self._load("json/people.json")
        return self._load("yaml/people.yaml") if people is None else people

    @cached_property
    def _people(self) -> tuple[dict[str, str], dict[str, set[str]]]:
        """Each id's canonical name, and the ids that a name may mean. "" is among them if it must not be matched."""
        names: dict[str, str] = {}
        by_slug: dict[str, set[str]] = defaultdict(set)
        try:
            for person_id, entry in self._entries():
                spellings = [
                    fields.one_line(f"{name.get('first') or ''} {name['last']}") for name in entry["names"]
                ]
                person_id = person_id or slug(spellings[0])
                names[person_id] = spellings[0]
                is_closed = entry.get("disable_name_matching") in (True, "true")
                for spelling in spellings:
                    by_slug[slug(spelling)].add("" if is_closed else person_id)
        except (LookupError, TypeError, AttributeError):
            self._warn("", "the file of people is not a list of ids with their names")
        return names, by_slug

    def _entries(self) -> Iterator[tuple[str, dict[str, Any]]]:
        if self._verified is not None:
            yield from self._verified.items()
            return
        for entry in self._load("yaml/name_variants.yaml") or ():
            yield entry.get("id", ""), {"names": [entry["canonical"], *entry.get("variants", ())]}

    def _load(self, name: str) -> Any:
        import yaml

        for path in (name, f"{name}.gz"):
            try:
                data = gunzip(path, self._tree.read(posixpath.join(self._folder, path)))
                # The base loader makes only strings, so the surname "No" does not turn into False.
                loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
                return json.loads(data) if name.endswith(".json") else yaml.load(data, loader)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, ValueError, RecursionError, UnreadableError, yaml.YAMLError) as error:
                self._warn(path, fields.one_line(str(error)))
        return None

    def _warn(self, name: str, cause: str) -> None:
        path, cause = posixpath.join(self._folder, name), f"{cause}. The papers are read without it."
        self.problems.append(Problem(path, "", cause, skipped=False, damaged=True))
