"""Pairs one library's CUDA names with their HIP equivalents."""

from typing import get_args

from declarations import Declaration, Declarations, Kind, follow_aliases
from releases import Release
from rules import Rules, first_match, matches_any
from signatures import Difference, Sides
from twins import Twins, tag_behind


class Library:
    def __init__(self, rules: Rules, cuda: list[Release], rocm: list[Release]) -> None:
        self.rules = rules
        self.cuda = cuda
        self.rocm = rocm
        self.twins = Twins(rules, rocm)
        # Each public name, as the newest release that has it declares it.
        self.declared: Declarations = {}
        self.names: dict[str, str] = {}
        self.mismatches: dict[str, Difference] = {}
        for release in reversed(cuda):
            self.declared |= {name: d for name, d in release.declarations.items() if rules.owns(d)}
        for name in [*rules.retired, *rules.names]:
            if name not in self.declared:
                self.declared[name] = self._undeclared(name)

    def _undeclared(self, name: str) -> Declaration:
        """A name that no header here has takes the kind of its equivalent."""
        for kind in get_args(Kind):
            for twin in self.twins.namesakes(Declaration(name, kind, "")):
                return Declaration(name, self.rocm[0].declarations[twin].kind, "")
        raise SystemExit(f"mapgen: {self.rules.file} names {name}, which neither CUDA nor ROCm has")

    def _open(self, *kinds: Kind) -> list[Declaration]:
        return [
            declaration
            for name, declaration in self.declared.items()
            if declaration.kind in kinds
            and name not in self.names
            and first_match(self.rules.refused, name) is None
        ]

    def _candidates(self, declaration: Declaration) -> list[str]:
        """A wrapper comes first, unless it serves only calls with a certain number of arguments."""
        wrappers = [] if declaration.name in self.rules.calls else self.twins.wrappers(declaration)
        return wrappers + self.twins.namesakes(declaration)

    def map_types_and_constants(self) -> None:
        for declaration in self._open("type", "constant"):
            for twin in self._candidates(declaration)[:1]:
                self.names[declaration.name] = twin
        self._map_synonyms()
        self._map_tags()

    def _map_synonyms(self) -> None:
        by_value = {(d.enumeration, d.value): n for n, d in self.declared.items() if n in self.names}
        for declaration in self._open("type", "constant"):
            other = declaration.alias
            if declaration.underlying and declaration.underlying.pointers == 0:
                other = declaration.underlying.base
            elif declaration.enumeration and matches_any(self.rules.synonyms, declaration.name):
                other = by_value.get((declaration.enumeration, declaration.value))
            if other in self.names:
                self.names[declaration.name] = self.names[other]

    def _map_tags(self) -> None:
        """Code may write `struct` or `enum` before a tag, so its equivalent must be a tag too."""
        rocm = self.rocm[0].declarations
        tags = {name for name, d in self.declared.items() if d.is_tag and not d.underlying}
        tags -= set(self.rules.names)
        for name, declaration in self.declared.items():
            inner = declaration.underlying
            if inner and inner.base in tags and name in self.names:
                twin = tag_behind(rocm, self.names[name])
                if twin:
                    self.names[inner.base] = twin
                elif inner.pointers:
                    self.names.pop(inner.base, None)
        for name in tags & set(self.names):
            if not name.endswith("_t"):  # libclang lends a typedef's name to the nameless type behind it
                self.names[name] = tag_behind(rocm, self.names[name]) or self.names[name]

    def map_functions(self, types: dict[str, str]) -> None:
        for declaration in self._open("function"):
            name = declaration.name
            verdicts = {twin: self._difference(name, twin, types) for twin in self._candidates(declaration)}
            fitting = [twin for twin, difference in verdicts.items() if difference is None]
            if name in self.rules.calls or matches_any(self.rules.same_arguments, name):
                fitting = list(verdicts)
            if fitting:
                self.names[name] = fitting[0]
                continue
            for twin in self.twins.namesakes(declaration)[:1]:
                if difference := verdicts[twin]:
                    self.mismatches[name] = difference
                    if difference.may_suit_some_calls or "when" in self.rules.copy:
                        self.names[name] = twin

    def _difference(self, name: str, twin: str, types: dict[str, str]) -> Difference | None:
        """Judged on the two newest releases that have the name: older code is rarer than a false alarm."""
        rocm = self.rocm[0].declarations
        wanted = follow_aliases(rocm, twin).signature
        differences = {}
        for release in [release for release in self.cuda if name in release.declarations][:2]:
            given = follow_aliases(release.declarations, name).signature
            if given and wanted:
                sides = Sides(release.declarations, rocm, types)
                differences[release.name] = sides.difference(twin, given, wanted)
        for release_name, difference in differences.items():
            if difference and not all(differences.values()):
                return Difference(f"{difference.text} as in CUDA {release_name}", may_suit_some_calls=True)
        return next(iter(differences.values()), None)
