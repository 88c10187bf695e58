"""The declarations of each CUDA and ROCm release that rules/releases.toml names."""

import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

import bindings
from cuda_headers import include_folder
from declarations import Declarations
from scan import scan

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
GENERATED = REPOSITORY / "mappings" / "generated"
SETTINGS = tomllib.loads((HERE / "rules" / "releases.toml").read_text())
WRAPPERS = "hipify/host_api"
STATUSES = "statuses.h"


@dataclass
class Release:
    name: str
    folder: Path
    declarations: Declarations


def number(release: str) -> tuple[int, ...]:
    """Puts 7.10 after 7.2, and the empty text first."""
    return tuple(int(part) for part in release.split(".") if part)


def rocm_sdk(release: str) -> Path:
    found = subprocess.run([REPOSITORY / "tools" / "rocm-sdk", release], stdout=subprocess.PIPE, check=True)
    return Path(found.stdout.decode().strip())


def _scan_units(folder: Path, units: list[dict[str, list[str]]]) -> Declarations:
    """Earlier units win, so that a name belongs to the header that first declares it."""
    declarations: Declarations = {}
    for unit in units:
        declarations = scan(folder, unit["headers"], unit["flags"]) | declarations
    return declarations


def cuda_releases() -> list[Release]:
    """Newest first."""
    folders = {name: include_folder(name, wheels) for name, wheels in SETTINGS["cuda"]["wheels"].items()}
    units = SETTINGS["cuda"]["units"]
    return [Release(name, folder, _scan_units(folder, units)) for name, folder in folders.items()]


def _supplied(rocm: Path) -> Declarations:
    """What our own wrappers of the host API declare on this release."""
    root = REPOSITORY / "include"
    paths = sorted((root / WRAPPERS).glob("*.h"))
    headers = [f"{WRAPPERS}/{path.name}" for path in paths if path.name != STATUSES]
    declared = scan(root, headers, [*SETTINGS["rocm"]["units"][0]["flags"], "-isystem", str(rocm)])
    return {name: d for name, d in declared.items() if d.header in headers}


def rocm_releases() -> list[Release]:
    """Newest first."""
    folders = {name: rocm_sdk(name) / "usr" / "include" for name in SETTINGS["rocm"]["releases"]}
    units = SETTINGS["rocm"]["units"]
    return [Release(name, at, _scan_units(at, units) | _supplied(at)) for name, at in folders.items()]


def later_release(newest: Release) -> Release:
    """What the bindings add to the newest release. It also gives that one its unpackaged libraries."""
    settings = SETTINGS["rocm"]["later"]
    declared = bindings.read(settings["wheels"])
    known = set(re.findall(r"\w+", (newest.folder.parent / "bin" / "hipify-perl").read_text()))
    unpackaged = {name: d for name, d in declared.items() if d.header in settings["unpackaged"]}
    newest.declarations |= {name: d for name, d in unpackaged.items() if name in known or d.is_tag}
    return Release(settings["release"], newest.folder, declared | newest.declarations)
