"""Finds the `hipify-rs` program that was installed with this package, and calls it."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from ._results import InputError

_NAME = "hipify-rs.exe" if os.name == "nt" else "hipify-rs"


def find_program() -> str:
    """The variable HIPIFY_RS overrides the search, for a package that is used from a checkout."""
    return os.environ.get("HIPIFY_RS") or _installed_program()


@functools.cache
def _installed_program() -> str:
    # PATH may hold another release, and sys.prefix is another's in an isolated build or with --target.
    site = Path(__file__).resolve().parent.parent
    for record in sorted(site.glob("hipify_rs-*.dist-info/RECORD")):
        for row in record.read_text(encoding="utf-8").splitlines():
            listed = row.split(",")[0]
            if Path(listed).name == _NAME:
                for candidate in (site / listed, site / "bin" / _NAME):
                    if candidate.is_file():
                        return os.path.normpath(candidate)
    beside_python = Path(sys.executable).with_name(_NAME)
    if beside_python.is_file():
        return str(beside_python)
    raise FileNotFoundError(f"{_NAME} wasn't installed with {site / 'hipify_rs'}; set HIPIFY_RS to its path")


def call(message: dict[str, Any]) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(run(["hipify-torch", "--python-call"], json.dumps(message).encode()))
    return answer


def run(arguments: list[str], given: bytes = b"") -> bytes:
    """The program's answer. Its warnings go to `sys.stderr`, where notebooks and loggers see them too."""
    done = subprocess.run([find_program(), *arguments], input=given, capture_output=True, check=False)
    said = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise InputError(
            said.strip().removeprefix("error: ") or f"{_NAME} ended with status {done.returncode}"
        )
    say(said, sys.stderr)
    return done.stdout


def say(text: str, stream: Any) -> None:
    """A build doesn't fail because its log can't show a letter."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    if text and stream is not None:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
