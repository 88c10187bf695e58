"""Compiles the model's C++ files, once for each compiler, set of flags and state of the sources."""

import hashlib
import os
import subprocess
from pathlib import Path

MODEL = Path(__file__).resolve().parent
CACHE = Path.home() / ".cache" / "hipify-rs" / "wavefront"
# The model passes vectors in AVX registers, and its roundings to 16 bits are F16C's.
HOST = ["-march=x86-64-v3", "-fPIC"]


def width_of(arch: str) -> int:
    return 64 if arch.startswith("gfx9") else 32


def objects(clang: str, folder: Path, flags: list[str]) -> list[Path]:
    CACHE.mkdir(parents=True, exist_ok=True)
    flags = ["-std=c++20", "-O2", "-ffp-contract=off", *HOST, *flags]
    headers = b"".join(path.read_bytes() for path in sorted({*MODEL.glob("*.h"), *folder.glob("*.h")}))
    made = []
    for source in sorted(folder.glob("*.cpp")):
        key = hashlib.sha256(repr([clang, flags]).encode() + headers + source.read_bytes()).hexdigest()
        built = CACHE / f"{source.stem}-{key[:16]}.o"
        if not built.exists():
            partial = built.with_suffix(f".{os.getpid()}.o")
            subprocess.check_call([clang, *flags, "-c", source, "-o", partial])
            partial.replace(built)
        made.append(built)
    return made


def scheduler(clang: str, width: int) -> list[Path]:
    """The scheduler and the intrinsics."""
    return objects(clang, MODEL, [f"-DWAVE={width}", "-fvisibility=hidden"])
