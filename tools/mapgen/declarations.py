"""What a set of headers declares, free of the parser that read them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["function", "constant", "type"]


class Type(NamedTuple):
    """A C type as it is written: `const float**` is ("float", 2, True)."""

    base: str
    pointers: int = 0
    const: bool = False

    def __str__(self) -> str:
        return f"{'const ' * self.const}{self.base}{'*' * self.pointers}"


class Signature(NamedTuple):
    parameters: tuple[Type, ...]
    required: int  # how many of them have no default


@dataclass
class Declaration:
    name: str
    kind: Kind
    header: str
    # The C function's; a C++ overload's only where there is no C function.
    signature: Signature | None = None
    value: int | None = None
    enumeration: str | None = None
    # The one name that a macro stands for.
    alias: str | None = None
    underlying: Type | None = None
    is_tag: bool = False
    is_deprecated: bool = False
    # A tag's `struct`, `union` or `enum`, and whether the name is a typedef's too.
    keyword: str | None = None
    is_typedef: bool = False
    # As definitions.py writes it: a record's braces, a function's result, or a typedef's declaration of `$`.
    definition: str | None = None


Declarations = dict[str, Declaration]


def follow_aliases(declarations: Declarations, name: str) -> Declaration:
    """The declaration that a chain of one-word macros ends at."""
    found = declarations[name]
    seen = {name}
    while found.alias in declarations and found.alias not in seen:
        seen.add(found.alias)
        found = declarations[found.alias]
    return found


def resolve(declarations: Declarations, written: Type) -> Type:
    """The type with its typedefs taken away."""
    seen = set()
    while written.base in declarations and written.base not in seen:
        seen.add(written.base)
        found = follow_aliases(declarations, written.base)
        inner = found.underlying or Type(found.name)
        const = inner.const or (written.const and inner.pointers == 0)
        written = Type(inner.base, inner.pointers + written.pointers, const)
    return written
