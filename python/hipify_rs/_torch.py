"""What the installed PyTorch needs, and the switch to this package."""

from __future__ import annotations

import importlib
import importlib.util
import re
import sys
from pathlib import Path
from typing import Any

# What `_hipify/clang.rsp` holds.
CLANG_FLAGS = ["-fno-strict-aliasing", "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis"]


def install() -> None:
    """Makes `torch.utils.cpp_extension`, and all that builds through it, translate with hipify-rs.

    It also turns the flags that an extension gives to nvcc into clang's.
    It lasts for this process. It does nothing where PyTorch isn't installed, and a CUDA build of
    PyTorch never translates, so a `setup.py` can call it on every platform.
    """
    from ._flags import convert_in
    from ._hipify import hipify

    if _torch_folder() is not None:
        # Callers look the function up in this module at each use.
        module: Any = importlib.import_module("torch.utils.hipify.hipify_python")
        module.hipify = hipify
    if rocm_release() is not None and importlib.util.find_spec("torch.utils.cpp_extension"):
        convert_in(importlib.import_module("torch.utils.cpp_extension"))


def pass_clang_flags() -> None:
    """Adds the flags that translated code needs to those of the extensions that this process builds."""
    flags = getattr(sys.modules.get("torch.utils.cpp_extension"), "COMMON_HIPCC_FLAGS", None)
    if flags is not None and CLANG_FLAGS[-1] not in flags:
        flags.extend(CLANG_FLAGS)


def _torch_folder() -> Path | None:
    try:
        spec = importlib.util.find_spec("torch")
    except ValueError:
        return None
    return Path(spec.origin).parent if spec and spec.origin else None


def _read(path: str, pattern: str) -> str | None:
    """Importing PyTorch takes seconds, so its version files are read as text."""
    folder = _torch_folder()
    if folder is None or not (folder / path).is_file():
        return None
    found = re.search(pattern, (folder / path).read_text(encoding="utf-8"), re.MULTILINE)
    return found[1] if found else None


def has_version_1_names() -> bool:
    return _read("utils/hipify/version.py", r"""^__version__\s*=\s*['"](\d+)\.""") == "1"


def rocm_release() -> str | None:
    """The one that PyTorch was built for."""
    return _read("version.py", r"""^hip\b[^=\n]*=\s*['"](\d+\.\d+)""")
