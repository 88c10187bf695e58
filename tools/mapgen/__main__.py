"""Derives mappings/generated/ from NVIDIA's and AMD's headers: python3 tools/mapgen"""

import sys
import tomllib
from fnmatch import fnmatch

import cccl
import host_libraries
import missing_names
import rules
from derive import Library
from history import History
from releases import (
    GENERATED,
    HERE,
    REPOSITORY,
    STATUSES,
    WRAPPERS,
    Release,
    cuda_releases,
    later_release,
    rocm_releases,
)
from render import render
from statuses import Status, render_header
from table import Table, later_names, missing_statuses, table


def derive(folder: str, cuda: list[Release], rocm: list[Release], types: dict[str, str]) -> list[Library]:
    """Adds the libraries' types to `types`. A function's arguments may have any library's types."""
    paths = sorted((HERE / "rules" / folder).glob("*.toml"))
    libraries = [Library(rules.load(path), cuda, rocm) for path in paths]
    for library in libraries:
        library.map_types_and_constants()
        types |= library.rules.copy.get("names", {}) | library.names
    for library in libraries:
        library.map_functions(types)
    return libraries


def write(name: str, source: str, entries: Table) -> None:
    (GENERATED / name).write_text(render(entries, f"rules/{source}"))


def report_unknown_headers(cuda: list[Release]) -> None:
    known = []
    for path in GENERATED.parent.rglob("*.toml"):
        written = tomllib.loads(path.read_text())
        known += [*written.get("headers", {}), *written.get("unsupported_headers", {})]
    headers = {path.name for release in cuda for path in release.folder.glob("*.h")}
    for header in sorted(headers):
        if not any(fnmatch(header, pattern) for pattern in [*known, "cudnn_*"]):
            print(f"mapgen: no table names the header {header}", file=sys.stderr)


def main() -> None:
    cuda, rocm = cuda_releases(), rocm_releases()
    later = derive("libraries", cuda, [later_release(rocm[0]), *rocm], {})
    history = History(rocm)
    types: dict[str, str] = {}
    statuses: dict[str, Status] = {}
    tables = [(library, table(library, history)) for library in derive("libraries", cuda, rocm, types)]
    for (library, entries), then in zip(tables, later, strict=True):
        entries["later"] = later_names(library, then, history) | entries.get("later", {})
        write(library.rules.file, f"libraries/{library.rules.file}", entries)
        statuses |= missing_statuses(library)
    missing_names.write_headers(tables)
    for layer in derive("layers", cuda, rocm, types):
        write(layer.rules.file, f"layers/{layer.rules.file}", table(layer, history))
    (REPOSITORY / "include" / WRAPPERS / STATUSES).write_text(render_header(statuses))
    write("cub.toml", "cub.toml", cccl.cub(cuda, rocm))
    write("thrust.toml", "thrust.toml", cccl.thrust(cuda, rocm))
    host_libraries.write_all(cuda)
    report_unknown_headers(cuda)


if __name__ == "__main__":
    main()
