"""Dates ROCm's names: the headers say whether the oldest release has one, AMD's tables say since when.

Run as a script, it rewrites rules/introduced.toml from the tables that
`hipify-clang --csv --doc-format=full --doc-roc=separate` leaves in a folder.
"""

import csv
import sys
import textwrap
import tomllib
from collections import defaultdict
from fnmatch import fnmatch
from pathlib import Path

from releases import HERE, SETTINGS, Release

INTRODUCED = HERE / "rules" / "introduced.toml"
FIRST_RELEASE = "6.0"


def _listed(file: str) -> dict[str, str]:
    listed = tomllib.loads((HERE / "rules" / file).read_text())
    return {name: release for release, names in listed.items() for name in names.split()}


class History:
    def __init__(self, rocm: list[Release]) -> None:
        self._newest, self._oldest = rocm[0], rocm[-1]
        self._documented = _listed(INTRODUCED.name) | _listed("first_seen.toml")
        self._announced = _listed("announced.toml")

    def later(self, name: str) -> str:
        """The first release known to have a name that the newest one lacks."""
        releases = (release for pattern, release in self._announced.items() if fnmatch(name, pattern))
        return str(next(releases, SETTINGS["rocm"]["later"]["release"]))

    def since(self, name: str, wrapped: str | None = None) -> str | None:
        """The first release that has this name, or the one that it wraps; None for all that we serve."""
        documented = self._documented.get(wrapped or name)
        if any(fnmatch(self._newest.declarations[name].header, g) for g in SETTINGS["rocm"]["undated"]):
            return documented
        if name not in self._oldest.declarations:
            return str(max(documented or "", SETTINGS["rocm"]["after_oldest"]))
        return documented if documented and documented <= self._oldest.name else None


def _rewrite(folder: Path) -> None:
    names = defaultdict(set)
    for path in folder.glob("*.csv"):
        for row in csv.reader(path.read_text().splitlines()):
            name, release = (row[5], row[6][:3]) if len(row) > 6 else ("", "")
            is_ours = name.lower().startswith(("hip", "ihip", "__hip", "roc", "miopen"))
            if is_ours and release[:1].isdigit() and release > FIRST_RELEASE and "TENSOR" not in path.name:
                names[release].add(name)
    text = "# The ROCm release in which a name came, from AMD's tables. Written by history.py.\n"
    for release, added in sorted(names.items()):
        text += f'\n"{release}" = """\n{textwrap.fill(" ".join(sorted(added)), 110)}\n"""\n'
    INTRODUCED.write_text(text)


if __name__ == "__main__":
    _rewrite(Path(sys.argv[1]))
