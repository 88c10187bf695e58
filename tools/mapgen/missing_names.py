"""Chooses what each header under include/hipify/missing/ declares, from the libraries' tables."""

from declarations import Declarations, follow_aliases
from derive import Library
from missing import Header, Twin
from table import Table
from twins import is_wrapper, tag_behind


def _spelling(rocm: Declarations, name: str) -> str:
    """As C needs it."""
    found = rocm.get(name)
    return f"{found.keyword} {name}" if found and found.keyword and not found.is_typedef else name


def _twins(library: Library, table: Table) -> dict[str, Twin]:
    rocm, since = library.rocm[0].declarations, table["since"]
    twins = {}
    for name, target in (library.rules.copy.get("names", {}) | library.names).items():
        if name in library.declared and library.declared[name].kind == "type":
            header = rocm[target].header if target in rocm and is_wrapper(rocm[target]) else None
            twins[name] = Twin(_spelling(rocm, target), header, since.get(name))
    for name, twin in list(twins.items()):
        inner = follow_aliases(library.declared, name).underlying
        if inner and not inner.pointers and inner.base in library.declared:
            twins.setdefault(inner.base, twin)
    for name, target in library.names.items():
        enumeration = library.declared[name].enumeration
        if enumeration and enumeration.isidentifier():
            theirs = rocm[target].enumeration or ""
            spelling = _spelling(rocm, theirs) if theirs.isidentifier() else "unsigned"
            twins.setdefault(enumeration, Twin(spelling, since=since.get(name)))
    return twins


def write_headers(tables: list[tuple[Library, Table]]) -> None:
    twins = {name: twin for library, table in tables for name, twin in _twins(library, table).items()}
    for library, table in tables:
        installed = library.rules.installed
        if not installed:
            continue
        cuda = {name: d for release in reversed(library.cuda) for name, d in release.declarations.items()}
        # Code names the struct behind a handle in order to declare the handle by hand, so it stays.
        behind_handles = {tag_behind(cuda, name) for name in library.names if name in cuda}
        names = {
            name
            for name in table["unsupported"].keys() & cuda.keys()
            if name not in behind_handles or cuda[name].definition or cuda[name].keyword == "enum"
        }
        # The types of pointers to the driver's functions are many, and few files need them.
        pointers = {name for name in names if name.startswith("PFN_")}
        stem, title = table["library"], table["title"]
        declared = Header(
            stem, title, installed, library.rules.includes, cuda, names - pointers, twins
        ).write()
        if pointers:
            # Only HIP's header for kernels has the type of a texture reference.
            plain = {name: twin for name, twin in twins.items() if twin.spelling != "hipTexRef"}
            includes = [f"hipify/missing/{stem}.h"]
            Header(f"{stem}_pointers", title, installed, includes, cuda, pointers, declared | plain).write()
