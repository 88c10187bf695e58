"""Writes include/hipify/missing/, which declares what ROCm lacks so that code may mention it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from declarations import Declaration, Declarations, follow_aliases
from releases import REPOSITORY, number

FOLDER = REPOSITORY / "include" / "hipify" / "missing"
PREFIX = "hipify_missing_"
REFERENCE = re.compile(r"@(\w+)")
STANDARD = re.compile(r"u?int\d+_t|size_t|FILE|va_list")
MOST_ARGUMENTS = 32


@dataclass
class Twin:
    """What translated code has in place of one of CUDA's types."""

    spelling: str
    header: str | None = None
    since: str | None = None


@dataclass
class Line:
    text: str
    # The missing names that must be declared first.
    after: list[str] = field(default_factory=list)
    twins: list[Twin] = field(default_factory=list)


class UndeclarableError(Exception):
    """It refers to a type that translated code doesn't have. The name is then left as it is."""


@dataclass
class Header:
    stem: str
    title: str
    # ROCm's header of the library. A project may mention the library in a branch that its build leaves off.
    installed: str
    includes: list[str]
    cuda: Declarations
    names: set[str]
    # Translated types, and the enumerations that have a translated member.
    twins: dict[str, Twin]
    # What a missing function returns. Without it, a call fails to build.
    refusal: str | None = None

    def _translate(self, text: str, line: Line) -> str:
        def replace(reference: re.Match[str]) -> str:
            name = reference[1]
            if name in self.twins:
                line.twins.append(self.twins[name])
                return self.twins[name].spelling
            if name in self.names:
                is_pointed_to = text[reference.end() :].startswith(" *") and self._is_record(name)
                line.after += [] if is_pointed_to else [name]
                return PREFIX + name
            if STANDARD.fullmatch(name):
                return name
            other = self.cuda.get(name)
            if other and other.keyword == "enum":
                return "int"
            if other and other.keyword and text[reference.end() :].startswith(" *"):
                return "void"
            if other and other.underlying and other.definition and other.definition.endswith("$"):
                return self._translate(other.definition.removesuffix("$").strip(), line)
            raise UndeclarableError

        return REFERENCE.sub(replace, text)

    def _is_record(self, name: str) -> bool:
        return self.cuda[name].keyword in ("struct", "union")

    def _members(self, enumeration: str) -> list[Declaration]:
        members = (self.cuda[name] for name in self.names if self.cuda[name].enumeration == enumeration)
        return sorted(members, key=lambda member: (member.value, member.name))

    def _constant(self, declaration: Declaration) -> Line:
        name, enumeration = PREFIX + declaration.name, declaration.enumeration or ""
        if enumeration in self.twins:
            values = sorted({member.value or 0 for member in self._members(enumeration)})
            place = values.index(declaration.value or 0)
            return Line(
                f"#define {name} HIPIFY_MISSING_ENUMERATOR({self.twins[enumeration].spelling}, {place})"
            )
        if enumeration in self.names:
            return Line("", [enumeration])
        if declaration.alias in self.names:
            return Line(f"#define {name} {PREFIX}{declaration.alias}", [declaration.alias])
        if declaration.value is None:
            raise UndeclarableError
        return Line(f"#define {name} ({declaration.value})")

    def _type(self, declaration: Declaration) -> Line:
        name, line = PREFIX + declaration.name, Line("")
        if declaration.alias:
            line.text = f"typedef {self._translate(f'@{declaration.alias}', line)} {name};"
        elif declaration.keyword == "enum" and declaration.name in self.twins:
            line.text = f"typedef {self._translate(f'@{declaration.name}', line)} {name};"
        elif declaration.keyword == "enum" and not self._members(declaration.name):
            line.text = f"typedef int {name};"
        elif declaration.keyword == "enum":
            members = ", ".join(f"{PREFIX}{m.name} = {m.value}" for m in self._members(declaration.name))
            line.text = f"typedef enum {name} {{ {members} }} {name};"
        elif declaration.keyword and declaration.definition:
            line.text = f"{declaration.keyword} {name} {self._translate(declaration.definition, line)};"
        elif declaration.definition:
            line.text = f"typedef {self._translate(declaration.definition, line).replace('$', name)};"
        elif not declaration.keyword:
            raise UndeclarableError
        return line

    def _function(self, name: str) -> Line:
        found, line = follow_aliases(self.cuda, name), Line("")
        if not (found.signature and found.definition) or len(found.signature.parameters) > MOST_ARGUMENTS:
            raise UndeclarableError
        result = self._translate(found.definition, line)
        parts = f"{PREFIX}{name}, {len(found.signature.parameters)}, {result}"
        line.text = f"HIPIFY_MISSING_FUNCTION({parts})"
        if self.refusal:
            line.text = f"HIPIFY_REFUSING_FUNCTION({parts}, {self.refusal})"
        return line

    def _line(self, name: str) -> Line:
        declaration = self.cuda[name]
        if declaration.kind == "function":
            return self._function(name)
        return self._type(declaration) if declaration.kind == "type" else self._constant(declaration)

    def _lines(self) -> dict[str, Line]:
        """A name that can't be declared takes with it those that refer to it."""
        while True:
            lines = {}
            for name in sorted(self.names):
                try:
                    lines[name] = self._line(name)
                except UndeclarableError:
                    continue
            if len(lines) == len(self.names):
                return lines
            self.names = set(lines)

    def write(self) -> dict[str, Twin]:
        """Gives the names that it declares, for a header that includes this one."""
        lines = self._lines()
        since: dict[str, str] = {}
        by_release: dict[str, list[str]] = defaultdict(list)

        def place(name: str) -> str:
            if name not in since:
                needed = [*map(place, lines[name].after), *(twin.since or "" for twin in lines[name].twins)]
                since[name] = max(needed, key=number, default="")
                by_release[since[name]] += filter(None, [lines[name].text])
            return since[name]

        for kind in ("type", "constant", "function"):
            for name in lines:
                if self.cuda[name].kind == kind:
                    place(name)
        wrappers = {twin.header for line in lines.values() for twin in line.twins if twin.header}
        guard = f"HIPIFY_MISSING_{self.stem.upper()}_H"
        text = [f"// What ROCm lacks of {self.title}. Generated by tools/mapgen. Don't edit."]
        text += [f"#ifndef {guard}", f"#define {guard}", f"#if __has_include(<{self.installed}>)", ""]
        text += ['#include "common.h"']
        text += [*dict.fromkeys(map(_include, [*self.includes, *sorted(wrappers)])), ""]
        records = [name for name in lines if self.cuda[name].kind == "type" and self._is_record(name)]
        text += [f"typedef {self.cuda[name].keyword} {PREFIX}{name} {PREFIX}{name};" for name in records]
        text += by_release.pop("", [])
        for release in sorted(by_release, key=number):
            text += [
                "",
                f"#if HIPIFY_ROCM_AT_LEAST({release.replace('.', ', ')})",
                *by_release[release],
                "#endif",
            ]
        (FOLDER / f"{self.stem}.h").write_text("\n".join([*text, "", "#endif", "#endif", ""]))
        return {name: Twin(PREFIX + name, since=release) for name, release in since.items()}


def _include(header: str) -> str:
    if not header.startswith("hipify/"):
        return f"#include <{header}>"
    return f'#include "{header.replace("hipify/", "../", 1).removeprefix("../missing/")}"'
