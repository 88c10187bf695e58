"""A function of LLVM IR as a graph of blocks, with its loops."""

import re

NAME = r'(?:[\w.$-]+|"[^"]*")'
LABEL = re.compile(rf"^({NAME}):.*\n", re.MULTILINE)
UNNAMED = '""'


def reverse_postorder(successors: dict[str, list[str]], entry: str) -> list[str]:
    finished, seen, stack = [], {entry}, [(entry, reversed(successors[entry]))]
    while stack:
        block, rest = stack[-1]
        following = next((name for name in rest if name not in seen), None)
        if following is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, reversed(successors[following])))
    return finished[::-1]


def loops(successors: dict[str, list[str]], place: dict[str, int]) -> dict[str, set[str]]:
    """Maps each loop's header to its blocks."""
    predecessors: dict[str, list[str]] = {block: [] for block in place}
    for block in place:
        for following in successors[block]:
            predecessors[following].append(block)
    found = {}
    for header, start in place.items():
        pending = [block for block in predecessors[header] if place[block] >= start]
        if pending:
            body = found[header] = {header}
            while pending:
                block = pending.pop()
                if block not in body and place[block] > start:
                    body.add(block)
                    pending += predecessors[block]
    return found


class Flow:
    def __init__(self, body: str) -> None:
        parts = LABEL.split(body if LABEL.match(body) else f"{UNNAMED}:\n{body}")
        self.entry = parts[1]
        self.blocks = dict(zip(parts[1::2], parts[2::2], strict=True))
        self.successors = {name: re.findall(rf"label %({NAME})", code) for name, code in self.blocks.items()}
        # A block's place is after every block that reaches it without going round a loop.
        self.place = {
            name: index for index, name in enumerate(reverse_postorder(self.successors, self.entry))
        }
        self.loops = loops(self.successors, self.place)

    def body(self) -> str:
        return "".join(code if name == UNNAMED else f"{name}:\n{code}" for name, code in self.blocks.items())
