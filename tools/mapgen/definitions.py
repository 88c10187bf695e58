"""Writes a type that libclang has read as C on one line, with `@` before each name that it refers to."""

from typing import Any

from clang.cindex import CursorKind, TypeKind  # type: ignore[import-untyped,import-not-found,unused-ignore]

KEYWORDS = {CursorKind.STRUCT_DECL: "struct", CursorKind.UNION_DECL: "union", CursorKind.ENUM_DECL: "enum"}
POINTER_ALIGNMENT = 8


def declarator(found: Any, inner: str) -> str:
    """The declaration that gives `inner` this type."""
    if found.kind == TypeKind.POINTER:
        pointee = found.get_pointee()
        inner = f"*{'const ' * found.is_const_qualified()}{inner}"
        binds_tighter = pointee.get_canonical().kind == TypeKind.FUNCTIONPROTO and not _is_named(pointee)
        return declarator(pointee, f"({inner})" if binds_tighter else inner)
    if found.kind == TypeKind.CONSTANTARRAY:
        return declarator(found.element_type, f"{inner}[{found.element_count}]")
    if found.kind == TypeKind.INCOMPLETEARRAY:
        return declarator(found.element_type, f"{inner}[]")
    if found.kind == TypeKind.FUNCTIONPROTO:
        parameters = ", ".join(declarator(parameter, "") for parameter in found.argument_types())
        return declarator(found.get_result(), f"{inner}({parameters or 'void'})")
    return f"{'const ' * found.is_const_qualified()}{_base(found)} {inner}".strip()


def _is_named(found: Any) -> bool:
    return bool(found.get_declaration().kind != CursorKind.NO_DECL_FOUND)


def _is_nested(named: Any) -> bool:
    """A struct that is defined inside another is written out in its place."""
    return (
        named.kind in KEYWORDS and named.is_definition() and named.lexical_parent.type.kind == TypeKind.RECORD
    )


def _base(found: Any) -> str:
    named = found.get_declaration()
    if not _is_named(found):
        return str(found.spelling.removeprefix("const "))
    if named.spelling.isidentifier() and not _is_nested(named):
        return f"@{named.spelling}"
    return "int" if named.kind == CursorKind.ENUM_DECL else f"{KEYWORDS.get(named.kind)} {body(named)}"


def body(record: Any) -> str:
    """The braces of a struct or a union."""
    members = []
    for field in record.type.get_fields():
        name = field.spelling if field.spelling.isidentifier() else ""
        width = f" : {field.get_bitfield_width()}" if field.is_bitfield() else ""
        members.append(f"{declarator(field.type, name)}{width};")
    alignment = int(record.type.get_align())
    return f"{{ {' '.join(members)} }}" + f" __attribute__((aligned({alignment})))" * (
        alignment > POINTER_ALIGNMENT
    )
