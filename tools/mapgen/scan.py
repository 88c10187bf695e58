"""Reads headers with libclang. Results are cached, since the headers of a release never change."""

import functools
import hashlib
import pickle
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang.cindex import (  # type: ignore[import-untyped,import-not-found,unused-ignore]
    AvailabilityKind,
    CursorKind,
    Index,
    TranslationUnit,
    TypeKind,
)
from cuda_headers import CACHE
from declarations import Declaration, Declarations, Signature, Type, follow_aliases
from definitions import KEYWORDS, body, declarator

RECORDS = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL, CursorKind.CLASS_DECL)
POINTERS = (TypeKind.POINTER, TypeKind.LVALUEREFERENCE)
ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)
MAIN_FILE = "unit.cpp"
KEEP_GOING = 0x200  # CXTranslationUnit_KeepGoing: a missing include is not the end
CACHE_FORMAT = 4

# _Float16 and __bf16, which the library reports and its bindings don't know.
TypeKind(32), TypeKind(39)


@functools.cache
def _builtin_headers() -> str:
    """libclang's wheel lacks headers such as stddef.h. The oldest clang of tools/rocm-sdk has them."""
    found = subprocess.run(["clang-19", "-print-resource-dir"], capture_output=True, text=True, check=True)
    return found.stdout.strip()


def parse(source: str, flags: list[str]) -> Any:
    options = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES | TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    options |= KEEP_GOING
    common = ["-std=c++17", "-w", "-ferror-limit=0", "-resource-dir", _builtin_headers()]
    return Index.create().parse(MAIN_FILE, common + flags, [(MAIN_FILE, source)], options)


def _type(found: Any) -> Type:
    pointers = 0
    while found.kind in POINTERS + ARRAYS:
        pointers += 1
        found = found.get_pointee() if found.kind in POINTERS else found.element_type
    named = found.get_declaration()
    if named.kind != CursorKind.NO_DECL_FOUND:
        base = named.spelling
    elif found.get_canonical().kind == TypeKind.FUNCTIONPROTO:
        base = "function"
    else:
        base = found.spelling.removeprefix("const ")
    return Type(base, pointers, found.is_const_qualified())


def _signature(function: Any) -> Signature:
    parameters = [child for child in function.get_children() if child.kind == CursorKind.PARM_DECL]
    defaults = sum(
        p.type.kind not in ARRAYS and any(child.kind.is_expression() for child in p.get_children())
        for p in parameters
    )
    return Signature(tuple(_type(p.type) for p in parameters), len(parameters) - defaults)


def _macro(cursor: Any, header: str) -> Declaration:
    tokens = list(cursor.get_tokens())
    words = [token.spelling for token in tokens[1:]]
    if words[:1] == ["("] and tokens[1].extent.start.offset == tokens[0].extent.end.offset:
        return Declaration(cursor.spelling, "function", header)
    if len(words) == 4 and words[0].startswith("__CUDA_API_PT"):  # picks the per-thread stream's form
        words = words[2:3]
    if len(words) == 8 and words[0].startswith(
        "__API_TYPEDEF_PT"
    ):  # likewise, by the release that brought it
        words = [f"{words[2]}_v{words[4]}"]
    alias = words[0] if len(words) == 1 and words[0].isidentifier() else None
    # A brace would end the enumeration that evaluates the macro, and so spoil the rest.
    is_expression = bool(words) and not any(
        word.strip("\\\n ") in ("{", ";", "__attribute__") for word in words
    )
    # A value of 0 asks _evaluate_macros for the real one.
    return Declaration(cursor.spelling, "constant", header, alias=alias, value=0 if is_expression else None)


def _declared(cursor: Any, header: str) -> Iterator[Declaration]:
    kind, name = cursor.kind, cursor.spelling
    if kind == CursorKind.FUNCTION_DECL:
        is_deprecated = cursor.availability == AvailabilityKind.DEPRECATED
        result = declarator(cursor.result_type, "")
        yield Declaration(
            name, "function", header, _signature(cursor), is_deprecated=is_deprecated, definition=result
        )
    elif kind == CursorKind.FUNCTION_TEMPLATE:
        yield Declaration(name, "function", header)
    elif kind in (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
        inner = cursor.underlying_typedef_type
        yield Declaration(
            name, "type", header, underlying=_type(inner), is_typedef=True, definition=declarator(inner, "$")
        )
    elif kind in RECORDS:
        fields = body(cursor) if cursor.is_definition() else None
        yield Declaration(name, "type", header, is_tag=True, keyword=KEYWORDS.get(kind), definition=fields)
    elif kind == CursorKind.CLASS_TEMPLATE:
        yield Declaration(name, "type", header)
    elif kind == CursorKind.VAR_DECL:
        yield Declaration(name, "constant", header)
    elif kind == CursorKind.ENUM_DECL:
        yield Declaration(name, "type", header, is_tag=True, keyword="enum")
        for member in cursor.get_children():
            if member.kind == CursorKind.ENUM_CONSTANT_DECL:
                yield Declaration(
                    member.spelling, "constant", header, value=member.enum_value, enumeration=name
                )


def _top_level(parent: Any) -> Iterator[Any]:
    for cursor in parent.get_children():
        try:
            kind = cursor.kind
        except ValueError:  # a kind of cursor that the bindings don't know
            continue
        if kind in (CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL):
            yield from _top_level(cursor)
        elif kind not in (CursorKind.MACRO_INSTANTIATION, CursorKind.INCLUSION_DIRECTIVE):
            yield cursor


def _merge(declarations: Declarations, new: Declaration) -> None:
    old = declarations.setdefault(new.name, new)
    old.signature = old.signature or new.signature
    old.is_tag |= new.is_tag
    old.is_typedef |= new.is_typedef
    if new.keyword and (new.definition or not old.keyword):
        old.keyword, old.definition = new.keyword, new.definition


def _evaluate_macros(source: str, flags: list[str], macros: list[Declaration]) -> None:
    # The `| 0` refuses all but integers.
    probes = "".join(
        f"enum : long long {{ probe_{m.name} = (long long)(({m.name}) | 0) }};\n" for m in macros
    )
    unit = parse(source + probes, flags)
    failed = {d.location.line for d in unit.diagnostics if str(d.location.file) == MAIN_FILE}
    values = {
        member.spelling.removeprefix("probe_"): member.enum_value
        for cursor in _top_level(unit.cursor)
        if cursor.kind == CursorKind.ENUM_DECL and cursor.location.line not in failed
        for member in cursor.get_children()
        if member.spelling.startswith("probe_")
    }
    for macro in macros:
        macro.value = values.get(macro.name)


def _read(folder: Path, source: str, flags: list[str]) -> Declarations:
    declarations: Declarations = {}
    macros: Declarations = {}
    root = f"{folder}/"
    for cursor in _top_level(parse(source, flags).cursor):
        path = str(cursor.location.file)
        if not path.startswith(root):
            continue
        header = path.removeprefix(root)
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            macros[cursor.spelling] = _macro(cursor, header)
        else:
            for declaration in _declared(cursor, header):
                if declaration.name.isidentifier():
                    _merge(declarations, declaration)
    _evaluate_macros(source, flags, [macro for macro in macros.values() if macro.value is not None])
    declarations |= {name: macro for name, macro in macros.items() if macro.alias != name}
    for name, macro in macros.items():
        macro.kind = follow_aliases(declarations, name).kind
    return declarations


def scan(folder: Path, headers: list[str], flags: list[str]) -> Declarations:
    """All that these headers declare at file scope. Headers that this release lacks are passed over."""
    present = [header for header in headers if (folder / header).exists()]
    source = "".join(f"#include <{header}>\n" for header in present)
    stamps = [(folder / header).stat().st_mtime for header in present]
    key = hashlib.sha256(repr((folder, source, flags, stamps, CACHE_FORMAT)).encode())
    cached = CACHE / "scans" / key.hexdigest()
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(pickle.dumps(_read(folder, source, ["-I", str(folder), *flags])))
    declarations: Declarations = pickle.loads(cached.read_bytes())
    return declarations
