"""The written part of a table: rules/NAME.toml says how mappings/generated/NAME.toml is derived."""

import re
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from declarations import Declaration


@dataclass
class Rules:
    file: str
    # Keys and tables that go to the output as they are.
    copy: dict[str, Any]
    # Globs for the CUDA headers whose names are mapped, and for the ROCm headers that hold their equivalents.
    cuda_headers: list[str]
    rocm_headers: list[str]
    # Regular expressions: the names that are the library's, and those among them that get no entry.
    public: str
    ignore: list[str] = field(default_factory=list)
    # For its header under include/hipify/missing: ROCm's header that must be installed, and what to include.
    installed: str | None = None
    includes: list[str] = field(default_factory=list)
    # Regular expressions for ROCm names that are never an equivalent.
    avoid: list[str] = field(default_factory=list)
    # Substitutions that turn a CUDA name into its HIP name, applied one after the other.
    rewrites: list[tuple[str, str]] = field(default_factory=list)
    # The same for the name of our wrapper under include/hipify/host_api, which wins where it exists.
    wrappers: list[tuple[str, str]] = field(default_factory=list)
    # The enumeration of error codes. Those that ROCm lacks go to statuses.h.
    status_type: str | None = None
    # Enumerators that take the HIP name of another with the same value.
    synonyms: list[str] = field(default_factory=list)
    # A function's HIP name by the number of arguments, where that decides it.
    calls: dict[str, dict[str, str]] = field(default_factory=dict)
    # Names that left CUDA before the oldest release that is read.
    retired: list[str] = field(default_factory=list)
    # Equivalents that no rule finds. Their signatures are checked like any other's.
    names: dict[str, str] = field(default_factory=dict)
    # Functions whose signatures differ in a way that no caller notices.
    same_arguments: list[str] = field(default_factory=list)
    # By regular expression, the first that matches: names that only look like a HIP name, advice for names
    # without an equivalent, and cautions and notes for names that have one.
    refused: dict[str, str] = field(default_factory=dict)
    advice: dict[str, str] = field(default_factory=dict)
    cautions: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def owns(self, declaration: Declaration) -> bool:
        return (
            bool(re.match(self.public, declaration.name))
            and any(fnmatch(declaration.header, glob) for glob in self.cuda_headers)
            and not matches_any(self.ignore, declaration.name)
        )

    def may_target(self, declaration: Declaration) -> bool:
        in_header = any(fnmatch(declaration.header, glob) for glob in self.rocm_headers)
        return in_header and not matches_any(self.avoid, declaration.name)


def rewrite(substitutions: list[tuple[str, str]], name: str) -> str:
    for pattern, replacement in substitutions:
        name = re.sub(pattern, replacement, name)
    return name


def matches_any(patterns: list[str], name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def first_match(texts: dict[str, str], name: str) -> str | None:
    return next((text for pattern, text in texts.items() if re.fullmatch(pattern, name)), None)


def load(path: Path) -> Rules:
    written = tomllib.loads(path.read_text())
    for shared in written.pop("also", []):
        for key, value in tomllib.loads((path.parent / shared).read_text()).items():
            own = written.get(key, type(value)())
            written[key] = own | value if isinstance(value, dict) else own + value
    return Rules(file=path.name, **written)
