"""Derives the tables of CUB and Thrust. ROCm keeps their names, so only what is absent needs finding."""

import re
import tomllib
from pathlib import Path

from releases import HERE, SETTINGS, Release
from table import Table

PRIVATE = re.compile(r"/(detail|dispatch|specializations|cmake)/|/agent/(?!single_pass)|/internal/")
COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
# Declarations at the start of a line are those of the namespace.
TYPE = re.compile(r"^(?:struct|class|enum(?: class)?|using) (?:[A-Z_]+(?:\(.*?\))? )?([A-Z][a-z]\w+)", re.M)
FUNCTION = re.compile(r"^(?:_CCCL_\w+|__device__|CUB_RUNTIME_FUNCTION) [^(;]*?\s([A-Z][a-z]\w+)\(", re.M)
ENUMERATOR = re.compile(r"^\s+((?:BLOCK|WARP|LOAD|STORE)_[A-Z_]+)\b\s*(?:,|$)", re.M)
UNDEFINED = re.compile(r"^\s*#\s*undef\s+(\w+)", re.M)
MACRO = re.compile(r"^\s*#\s*define\s+(\w+)", re.M)


def _written(name: str) -> Table:
    return tomllib.loads((HERE / "rules" / name).read_text())


def _files(release: Release, folder: str) -> dict[str, Path]:
    paths = (path for path in (release.folder / folder).rglob("*") if path.is_file())
    return {str(path.relative_to(release.folder)): path for path in paths}


def _public_files(cuda: list[Release], folder: str) -> list[tuple[str, Path]]:
    files = [item for release in cuda for item in _files(release, folder).items()]
    return [(name, path) for name, path in files if not PRIVATE.search(name) and path.suffix != ".inl"]


def _code(paths: list[Path]) -> str:
    return COMMENT.sub("", "\n".join(path.read_text(errors="replace") for path in paths))


def _hipcub_code(release: Release) -> str:
    return _code([path for name, path in _files(release, "hipcub").items() if "/backend/cub/" not in name])


def cub(cuda: list[Release], rocm: list[Release]) -> Table:
    table = _written("cub.toml")
    files = _public_files(cuda, "cub")
    for name, _ in files:
        twin = f"hip{name.removesuffix('.cuh')}.hpp"
        exists = all((release.folder / twin).exists() for release in rocm)
        table["headers"].setdefault(name, twin if exists else "hipcub/hipcub.hpp")

    code = _code([path for _, path in files])
    newest, oldest = _hipcub_code(rocm[0]), _hipcub_code(rocm[-1])
    now, before = set(re.findall(r"\w+", newest)), set(re.findall(r"\w+", oldest))
    members = {name for pattern in (TYPE, FUNCTION, ENUMERATOR) for name in pattern.findall(code)}
    change = SETTINGS["rocm"]["after_oldest"]
    table["since"] = {f"cub::{name}": change for name in members & now - before}
    table["until"] = {f"cub::{name}": change for name in members & before - now}
    table["unsupported"] = {f"cub::{name}": "" for name in members - now - before} | table["unsupported"]

    defined = set(MACRO.findall(newest)) & set(MACRO.findall(oldest)) - set(UNDEFINED.findall(newest))
    written = set(table["names"]).union(*table["compat"].values())
    settings = table.pop("settings")
    for name in set(MACRO.findall(code)) - written - defined:
        if f"HIP{name}" in defined:
            table["names"][name] = f"HIP{name}"
        elif name.startswith("CUB_") and not re.fullmatch(settings, name):
            table["unsupported"].setdefault(name, "")
    return table


def thrust(cuda: list[Release], rocm: list[Release]) -> Table:
    table = _written("thrust.toml")
    for name, _ in _public_files(cuda, "thrust"):
        twin = name.replace("/cuda/", "/hip/")
        if (rocm[0].folder / twin).exists():
            table["headers"].setdefault(name, twin)
            if not (rocm[-1].folder / twin).exists():
                table.setdefault("since", {})[name] = SETTINGS["rocm"]["after_oldest"]
        elif name not in table["headers"]:
            table["unsupported_headers"].setdefault(name, "rocThrust has no such header.")
    return table
