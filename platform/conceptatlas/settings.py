"""How an atlas is built. The choices are stored with it, and hold until a later build changes them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from conceptatlas.errors import InputError

CHOICES = {
    "topic_model": ("tomotopy", "gensim"),
    "dependency_method": (
        "default",
        "cross-entropy",
        "cross-entropy-documents",
        "cross-entropy-citations",
        "information-flow",
        "word-similarity",
        "hierarchy",
        "citation",
        "random",
    ),
    "map_variant": ("default", "init", "path", "neigh", "var"),
    "parser": ("builtin", "corenlp"),
}
RANGES = {"seed": (0, 2**31 - 1), "topics": (0, 2000), "map_size": (1, 50)}
# The encoder takes longer than all the rest of a build, so of a larger corpus it reads only a sample:
# so many papers, and this share of the corpus besides.
ALL_ENCODED_UP_TO = 6_000
SAMPLED_PAPERS, SAMPLED_SHARE = 2_000, 0.025


@dataclass(frozen=True)
class BuildSettings:
    seed: int = 0
    topics: int = 0  # 0 lets the number follow the corpus's size
    topic_model: str = "tomotopy"
    dependency_method: str = "default"
    map_variant: str = "default"
    map_size: int = 10
    parser: str = "builtin"
    device: str = "auto"
    text_vectors: bool | None = None  # None estimates those of a large corpus, and True encodes every paper

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(
                    f"{name} is {getattr(self, name)!r}; it must be one of {', '.join(choices)}."
                )
        for name, (lowest, highest) in RANGES.items():
            value = getattr(self, name)
            if not isinstance(value, int) or not lowest <= value <= highest:
                raise InputError(
                    f"{name} is {value!r}; it must be a whole number from {lowest} to {highest}."
                )

    def encoded_share(self, documents: int) -> float:
        if self.text_vectors or documents <= ALL_ENCODED_UP_TO:
            return 1.0
        return round(SAMPLED_PAPERS / documents + SAMPLED_SHARE, 3)

    def changed(self, choices: Mapping[str, Any]) -> "BuildSettings":
        """None stands for a choice that was not made."""
        if unknown := set(choices) - {field.name for field in fields(self)}:
            raise InputError(f"There is no build setting {sorted(unknown)[0]!r}.")
        return replace(self, **{name: value for name, value in choices.items() if value is not None})
