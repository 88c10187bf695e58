"""Drives DeepSpeed's own op builders, in the current folder, and records what hipify() returned to them.

    drive.py pytorch|hipify-rs install|prebuild|jit RECORD.json

install is what setup.py does for an op that is built later, prebuild what it does for one that is built
now, and jit is the first use of an op. Everything up to the compiler is DeepSpeed's and PyTorch's code.
"""

import importlib
import inspect
import json
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any
from unittest import mock


def builders() -> list[Any]:
    sys.path.insert(0, str(Path.cwd()))
    base = importlib.import_module("op_builder.builder").CUDAOpBuilder
    modules = [found.name for found in pkgutil.iter_modules(["op_builder"]) if found.name != "all_ops"]
    found = {}
    for name in modules:
        if Path("op_builder", name).is_dir():
            continue
        for _, kind in inspect.getmembers(importlib.import_module(f"op_builder.{name}"), inspect.isclass):
            if issubclass(kind, base) and not inspect.isabstract(kind):
                builder: Any = kind()
                found[builder.name] = builder
    return [found[name] for name in sorted(found)]


def drive(builder: Any, mode: str) -> dict[str, list[str]]:
    """Returns what would be compiled, and how."""
    extension = importlib.import_module("torch.utils.cpp_extension")
    if mode == "install":
        builder.hipify_extension()
        return {}
    if mode == "prebuild":
        built = builder.builder()
        flags = [
            *extension.COMMON_HIP_FLAGS,
            *extension.COMMON_HIPCC_FLAGS,
            *built.extra_compile_args["nvcc"],
        ]
        return {
            "originals": builder.sources(),
            "sources": sorted(built.sources),
            "include_dirs": builder.absolute_include_paths(),
            "flags": flags,
        }
    with (
        mock.patch.object(builder, "is_compatible"),
        mock.patch.object(extension, "verify_ninja_availability"),
        mock.patch.object(extension, "_import_module_from_library"),
        mock.patch.object(extension, "_write_ninja_file_and_build_library") as build,
    ):
        builder.jit_load(verbose=False)
    return {"sources": sorted(build.call_args.kwargs["sources"])}


def main() -> None:
    tool, mode, record = sys.argv[1:]
    if tool == "hipify-rs":
        importlib.import_module("hipify_rs").install()
    module: Any = importlib.import_module("torch.utils.hipify.hipify_python")
    hipify, results = module.hipify, {}

    def recording(**keywords: Any) -> Any:
        # PyTorch's keeps the results of all earlier calls in a global. Each op gets a fresh process's answer.
        getattr(module, "HIPIFY_FINAL_RESULT", {}).clear()
        returned = hipify(**keywords)
        results.update({path: [result.hipified_path, result.status] for path, result in returned.items()})
        return returned

    module.hipify = recording
    # Some ops ask where NVIDIA's toolkit and their own prebuilt kernels are, even on ROCm.
    extension: Any = importlib.import_module("torch.utils.cpp_extension")
    extension.CUDA_HOME = os.devnull
    sys.modules["dskernels"] = mock.Mock(library_path=lambda: os.devnull)
    ops = {}
    for builder in builders():
        results.clear()
        with mock.patch.object(builder, "extra_ldflags", list):
            built = drive(builder, mode)
        ops[builder.name] = {**built, "results": dict(results), "is_supported": builder.ROCM_SUPPORTED}
    Path(record).write_text(json.dumps(ops))


if __name__ == "__main__":
    main()
