"""`hipify()` and `scan()`."""

from __future__ import annotations

import errno
import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any

from . import _program, _torch
from ._cleaner import Cleaner, hand_over
from ._files import StrPath
from ._results import CurrentState, Diagnostic, HipifyResult


def hipify(
    project_directory: StrPath,
    show_detailed: bool = False,
    extensions: Iterable[str] = (".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".in", ".hpp"),
    header_extensions: Iterable[str] = (".cuh", ".h", ".hpp"),
    output_directory: StrPath = "",
    header_include_dirs: Iterable[StrPath] = (),
    includes: Iterable[StrPath] = ("*",),
    extra_files: Iterable[StrPath] = (),
    out_of_place_only: bool = False,
    ignores: Iterable[StrPath] = (),
    show_progress: bool = True,
    hip_clang_launch: bool = False,
    is_pytorch_extension: bool = False,
    hipify_extra_files_only: bool = False,
    clean_ctx: Cleaner | None = None,
    *,
    extra_extensions: Iterable[str] = (),
    custom_map_list: StrPath = "",
) -> dict[str, HipifyResult]:
    """Translates a project, and returns what became of each file, by its absolute path.

    The keywords are those of PyTorch's hipify, and the last two hipify_torch's. Outputs go beside their
    sources. If `output_directory` isn't the project's, that happens in a copy there; by default it is
    the project's with `_amd` after it. Launches keep their chevrons, whatever `hip_clang_launch` says.

    Warnings go to `sys.stderr`. Raises InputError if the translation can't be done.
    """
    request: dict[str, Any] = {
        "project_directory": os.fspath(project_directory),
        "output_directory": os.fspath(output_directory or ""),
        "extensions": _texts(extensions) + _texts(extra_extensions),
        "header_extensions": _texts(header_extensions),
        "header_include_dirs": _texts(header_include_dirs),
        "includes": _texts(includes),
        "ignores": _texts(ignores),
        "extra_files": _existing(_texts(extra_files)),
        "out_of_place_only": bool(out_of_place_only),
        "is_pytorch_extension": bool(is_pytorch_extension),
        "hipify_extra_files_only": bool(hipify_extra_files_only),
        "custom_map": os.fspath(custom_map_list) if custom_map_list else None,
    }
    answer = _call(request, only_scans=False)
    _torch.pass_clang_flags()
    if clean_ctx is not None:
        hand_over(answer["created"], clean_ctx)
    results = {
        path: HipifyResult(CurrentState.DONE, fields["hipified_path"], fields["status"])
        for path, fields in answer["results"]
    }
    if show_progress:
        _program.say(answer["progress"], sys.stdout)
    if show_detailed:
        counts = Counter(result.status for result in results.values())
        print("hipify-rs:", ", ".join(f"{count} {status}" for status, count in counts.items()) or "no files")
    return results


def scan(sources: Iterable[StrPath], header_include_dirs: Iterable[StrPath] = ()) -> list[Diagnostic]:
    """What needs a person in an extension's sources, and in the headers that they include. Writes nothing.

    An extension with a diagnostic that `blocks` can't be built for AMD GPUs.
    """
    request = {
        "project_directory": os.getcwd(),
        "extra_files": _existing([os.path.abspath(path) for path in _texts(sources)]),
        "header_include_dirs": _texts(header_include_dirs),
        "hipify_extra_files_only": True,
    }
    findings = _call(request, only_scans=True)["findings"]
    return [
        Diagnostic(
            path=os.path.normpath(os.path.join(findings["root"], found["file"])),
            line=found["line"],
            code=found["code"],
            message=found["message"],
            advice=found["advice"],
            blocks=found["impact"] == "blocks",
        )
        for found in findings["diagnostics"]
    ]


def _call(request: dict[str, Any], only_scans: bool) -> dict[str, Any]:
    needs = {"is_v1": _torch.has_version_1_names(), "rocm": _torch.rocm_release()}
    return _program.call({"request": request, "only_scans": only_scans, **needs})


def _texts(items: Iterable[StrPath] | StrPath | None) -> list[str]:
    """Build scripts pass one pattern where a list is meant, and PyTorch's hipify happens to allow it."""
    if isinstance(items, (str, os.PathLike)):
        return [os.fspath(items)]
    return [os.fspath(item) for item in items or ()]


def _existing(paths: list[str]) -> list[str]:
    """A relative path may name a file in a copy that is yet to be made."""
    for path in paths:
        if os.path.isabs(path) and not os.path.exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return paths
