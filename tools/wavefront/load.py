"""Makes a shared library for the host from the bitcode that a code object carries.

hsa/code_objects.cpp runs it:

    python3 -m wavefront.load ROOT ARCH CODE_OBJECT LIBRARY
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wavefront import build
from wavefront.retarget import for_host

LLVM = Path("/usr/lib/llvm-22/bin")
# A link of relocatable device code puts its units' bitcode end to end.
BITCODE = re.compile(rb"(?=BC\xc0\xde\x35\x14\x00\x00)")


def optimised_ir(code_object: Path, arch: str, work: Path) -> str:
    """The bitcode was saved before it was optimised, beside the command that says how."""
    sections = [f"--dump-section=.{name}={work / name}" for name in ("llvmbc", "llvmcmd")]
    subprocess.check_call([LLVM / "llvm-objcopy", *sections, code_object, os.devnull])
    levels = re.findall(rb"(?<=\0)-O[0-3sz](?=\0)", (work / "llvmcmd").read_bytes())
    units = []
    for index, bitcode in enumerate(BITCODE.split((work / "llvmbc").read_bytes())[1:]):
        units.append(work / f"{index}.bc")
        units[-1].write_bytes(bitcode)
    subprocess.check_call([LLVM / "llvm-link", *units, "-o", work / "whole.bc"])
    # Even unoptimised code needs the device libraries' tests of the GPU folded.
    level = max([b"-O1", *levels]).decode()
    target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-w", level]
    target += ["-mllvm", "-amdgpu-internalize-symbols"]
    ir = subprocess.check_output([LLVM / "clang", *target, "-S", "-emit-llvm", work / "whole.bc", "-o", "-"])
    return subprocess.check_output([LLVM / "opt", "-S", "--strip-debug"], input=ir).decode("latin-1")


def main(root: Path, arch: str, code_object: Path, library: Path) -> None:
    sources = b"".join(path.read_bytes() for path in sorted(build.MODEL.glob("*.py")))
    cached = root / "kernels" / hashlib.sha256(sources + code_object.read_bytes()).hexdigest()[:32]
    cached.parent.mkdir(exist_ok=True)
    if not cached.exists():
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            work = Path(folder)
            (work / "host.ll").write_text(for_host(optimised_ir(code_object, arch, work)), "latin-1")
            # Binding is lazy, so that an intrinsic that the model lacks matters only where it is reached.
            link = [
                "-shared",
                "-fuse-ld=lld",
                "-Wl,-Bsymbolic,-z,lazy",
                f"-L{root}/lib",
                f"-Wl,-rpath,{root}/lib",
            ]
            link += ["-Wl,--no-as-needed", f"-lwavefront{build.width_of(arch)}", "-lm", "-latomic"]
            compile_ = [f"{LLVM}/clang", "-w", "-O2", *build.HOST, f"{work}/host.ll"]
            subprocess.check_call([*compile_, *link, "-o", work / "host.so"])
            (work / "host.so").replace(cached)
    shutil.copyfile(cached, library)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
