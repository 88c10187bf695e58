"""Reads the declarations of a ROCm release whose headers no registry has, from AMD's Python bindings.

Their Cython files hold each name and signature, but no constant's value.
"""

import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator

from cuda_headers import CACHE
from declarations import Declaration, Declarations, Signature, Type

HEADER = re.compile(r'^cdef extern from "(.+)"', re.M)
TAG = re.compile(r"\s*(cdef|ctypedef) (struct|union|enum) (\w+)")
FUNCTION = re.compile(r"cdef [\w *]+?(\w+)\((.*)\) (?:except|noexcept|nogil)")
CALLBACK = re.compile(r"\s*ctypedef .*?\(\*(\w+)\)")
TYPEDEF = re.compile(r"\s*ctypedef (.+?) ?(\w+)(\[\d+\])?$")
CONSTANT = re.compile(r"\s*cdef [\w *]+ (\w+)$")


def _type(text: str) -> Type:
    words = text.partition("*")[0].split()
    return Type(" ".join(word for word in words if word != "const"), text.count("*"), "const" in words)


def _signature(parameters: str) -> Signature:
    types = tuple(_type(re.sub(r"\w+$", "", parameter)) for parameter in parameters.split(",") if parameter)
    return Signature(types, len(types))


def _declared(text: str, header: str) -> Iterator[Declaration]:
    enumeration = None
    for line in filter(str.strip, re.sub(r"#.*", "", text).splitlines()):
        if enumeration and line.strip().isidentifier():
            yield Declaration(line.strip(), "constant", header, enumeration=enumeration)
            continue
        enumeration = None
        if found := TAG.match(line):
            enumeration = found[3] if found[2] == "enum" else None
            is_typedef = found[1] == "ctypedef"
            yield Declaration(found[3], "type", header, is_tag=True, keyword=found[2], is_typedef=is_typedef)
        elif found := FUNCTION.match(line):
            yield Declaration(found[1], "function", header, _signature(found[2]))
        elif found := CALLBACK.match(line):
            yield Declaration(found[1], "type", header, underlying=Type("function", 1))
        elif found := TYPEDEF.match(line):
            yield Declaration(found[2], "type", header, underlying=_type(found[1]))
        elif found := CONSTANT.match(line):
            yield Declaration(found[1], "constant", header)


def read(wheels: list[str]) -> Declarations:
    declarations: Declarations = {}
    for requirement in wheels:
        folder = CACHE / "bindings" / requirement
        if not any(folder.glob("*.whl")):
            download = ["download", "-q", "--no-deps", "--only-binary", ":all:", "-d", str(folder)]
            subprocess.run([sys.executable, "-m", "pip", *download, requirement], check=True)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            for member in filter(re.compile(r".*/cy\w+\.pxd").fullmatch, sorted(wheel.namelist())):
                text = wheel.read(member).decode()
                if header := HEADER.search(text):
                    for declaration in _declared(text, header[1]):
                        declarations.setdefault(declaration.name, declaration)
    return declarations
