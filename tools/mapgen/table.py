"""Lays a library's pairs out as the tables of docs/mappings.md."""

from collections import defaultdict
from typing import Any

from declarations import follow_aliases
from derive import Library
from history import History
from releases import STATUSES, WRAPPERS
from rules import first_match, rewrite
from statuses import Status, number
from twins import is_wrapper, tag_behind

Table = dict[str, Any]


def missing_statuses(library: Library) -> dict[str, Status]:
    """By the names that statuses.h gives them."""
    status_type = library.rules.status_type
    if status_type is None:
        return {}
    tag = tag_behind(library.declared, status_type)
    missing = [d for d in library.declared.values() if d.enumeration == tag and d.name not in library.names]
    numbered = number(missing, library.names[status_type], library.rocm)
    return {rewrite(library.rules.wrappers, status.cuda_name): status for status in numbered}


def _header_needed(library: Library, twin: str) -> str | None:
    if is_wrapper(library.rocm[0].declarations[twin]):
        return library.rocm[0].declarations[twin].header
    having = [release.declarations for release in library.rocm if twin in release.declarations]
    if "when" not in library.rules.copy and any(follow_aliases(d, twin).is_deprecated for d in having):
        return f"{WRAPPERS}/deprecated.h"
    return None


def _renames(library: Library) -> Table:
    names: dict[str, str] = {}
    compat: dict[str, dict[str, str]] = defaultdict(dict)
    for name, twin in library.names.items():
        header = _header_needed(library, twin)
        (compat[header] if header else names)[name] = twin
    for twin, status in missing_statuses(library).items():
        compat[f"{WRAPPERS}/{STATUSES}"][status.cuda_name] = twin
    calls = {}
    for name, by_count in library.rules.calls.items():
        headers = {header for twin in by_count.values() if (header := _header_needed(library, twin))}
        calls[name] = {"by_count": by_count, **({"header": min(headers)} if headers else {})}
    return {"names": names, "compat": compat, "calls": calls}


def _warnings(library: Library, renamed: set[str]) -> Table:
    rules = library.rules
    mismatches = {name: f"{found.text}. Adapt the call." for name, found in library.mismatches.items()}
    cautions = {n: text for n in renamed if (text := first_match(rules.cautions, n) or mismatches.get(n))}
    notes = {name: text for name in renamed if (text := first_match(rules.notes, name))}
    unsupported = {
        name: first_match(rules.refused, name)
        or mismatches.get(name)
        or first_match(rules.advice, name)
        or ""
        for name in library.declared
        if name not in renamed and name not in rules.copy.get("names", {})
    }
    if "when" in rules.copy:  # a layer leaves to the tables below it all that it has no advice on
        unsupported = {name: advice for name, advice in unsupported.items() if advice}
    return {"cautions": cautions, "notes": notes, "unsupported": unsupported}


def _numbers(library: Library) -> Table:
    values, members = {}, defaultdict(list)
    for name, twin in library.names.items():
        declared, target = library.declared[name], library.rocm[0].declarations[twin]
        if declared.value is None or target.value is None or is_wrapper(target) or "VERSION" in name:
            continue
        if (declared.value - target.value) % 2**32 and not name.startswith("CUDART_"):
            values[name] = [declared.value, target.value]
            members[declared.enumeration].append(name)
    renumbered = {}
    for name in library.names:
        tag = tag_behind(library.declared, name) if library.declared[name].kind == "type" else None
        if tag and tag in members:
            first = min(members[tag], key=lambda member: (abs(values[member][0]), member))
            renumbered[name] = f"{first} is {values[first][0]}, {library.names[first]} is {values[first][1]}"
    return {"values": values, "renumbered": renumbered}


def _since(library: Library, history: History) -> dict[str, str]:
    since = {}
    for name, twin in library.names.items():
        namesakes = library.twins.namesakes(library.declared[name])
        wraps = is_wrapper(library.rocm[0].declarations[twin]) and namesakes
        if release := history.since(twin, namesakes[0] if wraps else None):
            since[name] = release
    return since


def table(library: Library, history: History) -> Table:
    derived = _renames(library)
    renamed = set(derived["names"]).union(*derived["compat"].values())
    derived |= _warnings(library, renamed) | _numbers(library) | {"since": _since(library, history)}
    copy = library.rules.copy
    for header, names in copy.get("compat", {}).items():
        derived["compat"][header] |= names
    written = {key: entries for key, entries in copy.items() if key != "compat"}
    return copy | {key: entries | written.get(key, {}) for key, entries in derived.items()}


def later_names(library: Library, later: Library, history: History) -> dict[str, list[str]]:
    """The names that only a later release has equivalents for, each with that release and its HIP name."""
    added = later.names.keys() - library.names.keys() - later.mismatches.keys()
    twins = {
        name: later.names[name] for name in added if later.names[name] not in library.rocm[0].declarations
    }
    return {name: [history.later(twin), twin] for name, twin in twins.items()}
