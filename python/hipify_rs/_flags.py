"""Turns an extension's nvcc flags into clang's, where `torch.utils.cpp_extension` hands them to hipcc."""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Iterable
from typing import Any

from ._program import run


def for_clang(flags: Iterable[str]) -> list[str]:
    """With those in front that make clang accept what nvcc does."""
    words = [str(flag).strip() for flag in flags]
    converted: list[str] = json.loads(run(["nvcc-flags", *words]))
    return converted


def convert_in(cpp_extension: Any) -> None:
    """Callers may have imported names from the module, so this changes only what is looked up at each use."""
    build_extensions = cpp_extension.BuildExtension.build_extensions
    write_ninja_file = cpp_extension._write_ninja_file_to_build_library
    if hasattr(build_extensions, "converts_flags"):
        return

    @functools.wraps(build_extensions)
    def build(self: Any) -> Any:
        for extension in self.extensions:
            flags = extension.extra_compile_args
            # A list is for every compiler. Several extensions may share one dictionary.
            flags = flags if isinstance(flags, dict) else {"cxx": list(flags), "nvcc": flags}
            if any(str(source).endswith((".cu", ".cuh", ".hip")) for source in extension.sources):
                extension.extra_compile_args = {**flags, "nvcc": for_clang(flags.get("nvcc", []))}
        return build_extensions(self)

    @functools.wraps(write_ninja_file)
    def write(*values: Any, **keywords: Any) -> Any:
        call = inspect.signature(write_ninja_file).bind(*values, **keywords)
        call.arguments["extra_cuda_cflags"] = for_clang(call.arguments["extra_cuda_cflags"])
        return write_ninja_file(*call.args, **call.kwargs)

    vars(build)["converts_flags"] = True
    cpp_extension.BuildExtension.build_extensions = build
    cpp_extension._write_ninja_file_to_build_library = write
