"""Decides whether a call that suits a CUDA function also suits the HIP function of that name."""

from dataclasses import dataclass

from declarations import Declarations, Signature, Type, follow_aliases, resolve

NUMBERS = {"bool", "char", "short", "int", "long", "long long", "float", "double"}


@dataclass
class Difference:
    text: str
    may_suit_some_calls: bool


@dataclass
class Sides:
    cuda: Declarations
    rocm: Declarations
    # The equivalents of CUDA's types.
    types: dict[str, str]

    def translated(self, written: Type) -> Type:
        """The type that an argument has after translation, without typedefs."""
        seen = set()
        while written.base not in self.types and written.base in self.cuda and written.base not in seen:
            seen.add(written.base)
            inner = follow_aliases(self.cuda, written.base).underlying or written
            if inner.base != written.base:
                written = Type(inner.base, inner.pointers + written.pointers, inner.const or written.const)
        return resolve(self.rocm, written._replace(base=self.types.get(written.base, written.base)))

    def _is_number(self, found: Type) -> bool:
        return found.pointers == 0 and (_standard(found.base).removeprefix("unsigned ") in NUMBERS)

    def passes(self, written: Type, parameter: Type) -> bool:
        given, wanted = self.translated(written), resolve(self.rocm, parameter)
        if given.pointers == 0 and self._is_number(wanted):
            return self._is_number(given) or given.base in self.rocm
        if given.pointers and given.const and not wanted.const:
            return False
        if wanted.base == "void" and wanted.pointers == 1:
            return given.pointers > 0 and given.base != "function"
        return (_standard(given.base), given.pointers) == (_standard(wanted.base), wanted.pointers)

    def difference(self, twin: str, cuda: Signature, rocm: Signature) -> Difference | None:
        if not rocm.required <= len(cuda.parameters) <= len(rocm.parameters):
            count = "1 argument" if len(rocm.parameters) == 1 else f"{len(rocm.parameters)} arguments"
            return Difference(f"{twin} takes {count}, not {len(cuda.parameters)}", may_suit_some_calls=False)
        differences = [
            f"`{wanted}` as argument {position}, not `{given}`"
            for position, (given, wanted) in enumerate(zip(cuda.parameters, rocm.parameters, strict=False), 1)
            if not self.passes(given, wanted)
        ]
        text = f"{twin} takes {', and '.join(differences[:2])}"
        return Difference(text, may_suit_some_calls=True) if differences else None


def _standard(base: str) -> str:
    """The standard library's typedefs, as they are on 64-bit Linux."""
    widths = {"int8_t": "char", "int16_t": "short", "int32_t": "int", "int64_t": "long"}
    if base.removeprefix("u") in widths:
        return "unsigned " * base.startswith("u") + widths[base.removeprefix("u")]
    return {"size_t": "unsigned long", "signed char": "char", "unsigned": "unsigned int"}.get(base, base)
