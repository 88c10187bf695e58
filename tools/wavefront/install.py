"""Lays out a ROCm installation whose GPU is the model. tools/rocm-runtime runs it, and says what is in it.

python3 -m wavefront.install SDK LIBRARIES ROOT
"""

import hashlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

from wavefront import build

CLANG = "clang++-22"
EMBED = "-Xclang -fembed-bitcode=all"
LOADER = "ld-linux-x86-64.so.2"
# Calls of HSA that have nothing to do where all memory is the host's and nothing is ever freed.
IDLE = re.compile(
    r"destroy|freeze|allow_access|unlock|register|profiling|coherency|priority|logging|scratch_limit|cu_set_mask"
)

# The host's half gets bitcode too, and ar would then hand the object to whatever LLVM plugin it finds.
AFTER_COMPILING = """ || exit
for word; do
  [ "$last" = -o ] && output=$word
  [ "$word" = -c ] && compiles=1
  last=$word
done
if [ "$compiles" ] && [ -f "$output" ] && readelf -h "$output" 2>/dev/null | grep -q X86-64; then
  /usr/lib/llvm-22/bin/llvm-objcopy --remove-section=.llvmbc --remove-section=.llvmcmd "$output"
fi
"""


def write(path: Path, text: str) -> None:
    """Another process may be running the old one."""
    draft = path.with_name(path.name + ".new")
    draft.write_text(text)
    draft.chmod(0o755 if text.startswith("#!") else 0o644)
    draft.replace(path)


def link(path: Path, target: Path) -> None:
    if not path.is_symlink() and not path.exists():
        path.symlink_to(target)


def link_library(path: Path, inputs: list[Path], flags: list[str]) -> None:
    draft = path.with_name(path.name + ".new")
    subprocess.check_call(
        [CLANG, "-shared", "-fuse-ld=lld", *inputs, *flags, f"-Wl,-soname,{path.name}", "-o", draft]
    )
    draft.replace(path)


def hsa_names(*command: str | Path) -> set[str]:
    return set(re.findall(r"\bhsa_\w+", subprocess.check_output(["nm", *command], text=True)))


def build_hsa(sdk: Path, libraries: Path, root: Path) -> None:
    objects = build.objects(
        CLANG, build.MODEL / "hsa", ["-isystem", f"{sdk}/usr/include", "-Wno-c99-designator"]
    )
    lacking = hsa_names("-Du", libraries / "libamdhip64.so.7") - hsa_names("--defined-only", "-g", *objects)
    remainder = f'#include "{build.MODEL}/launch.h"\n'
    for name in sorted(lacking):
        body = "return 0;" if IDLE.search(name) else f'not_modelled("{name}");'
        remainder += f'extern "C" int {name}() {{ {body} }}\n'
    write(root / "remainder.cpp", remainder)
    write(root / "exports", "ROCR_1 { global: hsa_*; local: *; };")
    flags = ["-fPIC", f"-Wl,--version-script={root}/exports"]
    # libLLVM's own run path hides the program's, so what it needs must be loaded before it is.
    needs = subprocess.check_output(["readelf", "-d", *libraries.glob("libLLVM.so.*")], text=True)
    flags += [
        f"{libraries}/{name}"
        for name in re.findall(r"Shared library: \[(lib(?!c\.|m\.|stdc|gcc).*)\]", needs)
    ]
    link_library(root / "lib/libhsa-runtime64.so.1", [*objects, root / "remainder.cpp"], flags)


def link_packages(sdk: Path, libraries: Path, root: Path) -> None:
    """The C library stays out of lib/, since a link that searched it would mix it with the system's."""
    link(root / "include", sdk / "usr/include")
    for library in libraries.iterdir():
        if found := re.fullmatch(r"(lib(?:amd|hip|roc|rccl|MIOpen).*\.so)[.\d]*", library.name):
            link(root / "lib" / library.name, library)
            link(root / "lib" / found[1], library)
    # CMake finds the installation from where these files are, so they are copies.
    multiarch = root / "lib" / libraries.resolve().name
    package = multiarch / "cmake/hip-lang"
    for folder in (package, root / "lib/cmake/hip-lang"):
        folder.mkdir(parents=True, exist_ok=True)
    for file in (sdk / "usr" / package.relative_to(root)).iterdir():
        write(package / file.name, file.read_text())
    write(root / "lib/cmake/hip-lang/hip-lang-config.cmake", f'include("{package}/hip-lang-config.cmake")\n')
    for library in libraries.glob("libamdhip64.so.*"):
        link(multiarch / library.name, library)


def write_scripts(sdk: Path, libraries: Path, root: Path) -> None:
    quoted = shlex.quote
    searched = f"{root}/lib:{libraries}"
    linked = (
        f"--allow-shlib-undefined,--disable-new-dtags,-rpath,{searched},--dynamic-linker,{libraries}/{LOADER}"
    )
    own_flags = f"-Qunused-arguments {EMBED} {quoted(f'-L{root}/lib')}"
    compiler = re.sub(r' -x hip --offload-arch="[^"]*"| -std=c\+\+17', "", (sdk / "bin/hipcc").read_text())
    compiler = compiler.replace("exec ", "", 1)
    compiler = compiler.replace('"$@"', f'{own_flags} {quoted("-Wl," + linked)} "$@"')
    write(
        root / "bin/amdclang++",
        compiler.replace("\n", "\nlast= output= compiles=\n", 1).rstrip() + AFTER_COMPILING,
    )
    environment = f"export HIPRTC_COMPILE_OPTIONS_APPEND={quoted(EMBED)}\n"
    run = f'exec {quoted(str(libraries / LOADER))} --library-path {quoted(searched)} "$@"\n'
    write(root / "bin/run", f"#!/bin/sh\n{environment}{run}")
    python = (
        f"PYTHONPATH={quoted(str(build.MODEL.parent))} exec {quoted(sys.executable)} -B -m wavefront.load"
    )
    write(root / "bin/load-code-object", f'#!/bin/sh\n{python} {quoted(str(root))} "$@"\n')
    environment += f"export ROCM_PATH={quoted(str(root))} HIPCXX={quoted(f'{root}/bin/amdclang++')}\n"
    environment += f'export AMDGPU_TARGETS="${{ARCH:-gfx90a}}" CMAKE_PREFIX_PATH={quoted(f"{sdk}/usr")}\n'
    write(root / "env", f"{environment}export WAVEFRONT_LDFLAGS={quoted('-Wl,' + linked)}\n")


def main(sdk: Path, libraries: Path, root: Path) -> None:
    sources = sorted(
        path for pattern in ("*.cpp", "*.h", "install.py") for path in build.MODEL.rglob(pattern)
    )
    state = b"".join(path.read_bytes() for path in sources) + repr(sorted(libraries.iterdir())).encode()
    stamp = root / f"built-{hashlib.sha256(state).hexdigest()[:16]}"
    if stamp.exists():
        return
    for folder in ("bin", "lib"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for old in root.glob("built-*"):
        old.unlink()
    build_hsa(sdk, libraries, root)
    for width in (32, 64):
        link_library(root / f"lib/libwavefront{width}.so", build.scheduler(CLANG, width), [])
    link_packages(sdk, libraries, root)
    write_scripts(sdk, libraries, root)
    stamp.touch()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
