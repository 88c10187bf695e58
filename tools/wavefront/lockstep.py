"""Makes the lanes of a wavefront keep step at volatile and shared accesses, and where they poll.

On the GPU every lane finishes an instruction before any starts the next. In the model a lane runs on to its
next meeting, so an access gets a meeting before it wherever another lane's earlier access could matter to it.
"""

import re

from wavefront.flow import NAME, Flow

STEP = "  call void @wavefront_step()\n"
ACCESS = re.compile(
    rf"  (?:(%{NAME}) = )?(load|store|atomicrmw|cmpxchg) (weak )?(atomic )?(volatile )?"
    rf"(?:\w+ (?=ptr)|[^\n]*?, (?=ptr))??ptr (addrspace\(\d\) )?([^\n]*)"
)
STORED_POINTER = re.compile(
    r"(  store (?:atomic )?(?:volatile )?)ptr [^\n]*?(, ptr (?:addrspace\(\d\) )?[%@a-z])"
)
LOADED_POINTER = re.compile(r"( = load (?:atomic )?(?:volatile )?)ptr(?: addrspace\(\d\))?,")
ELEMENT = re.compile(rf"^  (%{NAME}) = getelementptr [^\n]*?, ptr addrspace\(3\) ([^\n]*)", re.MULTILINE)
ROOT = re.compile(rf"(%{NAME})|[^%\n]*?(@{NAME})")
BULK = re.compile(r"call void @llvm\.mem(?:cpy|move|set)[\w.]*\.p3")
CALL = re.compile(r"\bcall [^@\n]*(?:@(?!llvm\.|wavefront_)|%[\w.]+\()")
BARRIER = "@llvm.amdgcn.s.barrier"
ANY = "*"

# How some lane may have touched which variable since the last barrier.
Touch = tuple[str, str]
UNKNOWN = frozenset({("store", ANY)})


def conflicts(touch: Touch, earlier: set[Touch]) -> bool:
    kind, variable = touch
    return any(
        (kind == "store" or kind != other_kind) and (ANY in (variable, other) or variable == other)
        for other_kind, other in earlier
    )


class Accesses:
    def __init__(self, flow: Flow, variables: set[str], flat_may_be_shared: bool) -> None:
        self.flow, self.variables, self.flat_may_be_shared = flow, variables, flat_may_be_shared
        self.text = flow.body()
        self.elements = dict(ELEMENT.findall(self.text))

    def variable_of(self, pointer: str) -> str:
        while (root := ROOT.match(pointer)) and root[1] in self.elements:
            pointer = self.elements[root[1]]
        return root[2] if root and root[2] in self.variables else ANY

    def is_used(self, value: str) -> bool:
        return len(re.findall(re.escape(value) + r"(?![\w.])", self.text)) > 1

    def classify(self, line: str, in_loop: bool) -> tuple[Touch | None, bool]:
        """What a line does to shared memory, and whether it keeps step whatever came before."""
        if BULK.search(line):
            return ("store", ANY), False
        access = ACCESS.match(LOADED_POINTER.sub(r"\1i64,", STORED_POINTER.sub(r"\1i64 0\2", line)))
        if not access:
            return None, False
        result, kind, _, atomic, volatile, space, pointer = access.groups()
        is_update = kind in ("atomicrmw", "cmpxchg")
        polls = in_loop and bool(result) and (bool(atomic) or is_update) and self.is_used(result)
        always = polls or (bool(volatile) and space != "addrspace(5) ")
        if space == "addrspace(3) " or (not space and self.flat_may_be_shared):
            return ("update" if is_update else kind, self.variable_of(pointer)), always
        return None, always


def past_a_barrier(flow: Flow) -> set[str]:
    """The blocks that lanes can get to while the rest of their wavefront waits at an earlier barrier."""
    found: set[str] = set()
    for barrier in (name for name in flow.place if BARRIER in flow.blocks[name]):
        reached = {flow.entry}
        for name in flow.place:
            if name in reached and name != barrier:
                reached.update(flow.successors[name])
        found.update(name for name in reached if flow.place[name] > flow.place[barrier])
    return found


def keep_step(flow: Flow, is_kernel: bool, variables: set[str], flat_may_be_shared: bool) -> None:
    """Adds the meetings. 'variables' are the shared ones that can't overlap."""
    accesses = Accesses(flow, variables, flat_may_be_shared)
    in_loops = set().union(*flow.loops.values())
    lines = {
        name: [
            (line, *accesses.classify(line, name in in_loops)) for line in flow.blocks[name].splitlines(True)
        ]
        for name in flow.place
    }

    overtaking = past_a_barrier(flow)

    def through(name: str, touched: set[Touch]) -> set[Touch]:
        # Other lanes may pass this block by, so its own steps count only within it.
        text, recent, touched = [], set(touched), set(touched)
        if name in overtaking:
            recent |= UNKNOWN
        for line, touch, always in lines[name]:
            if always or (touch and conflicts(touch, recent)):
                text.append(STEP)
                recent.clear()
            if touch or CALL.search(line):
                recent |= {touch} if touch else UNKNOWN
                touched |= {touch} if touch else UNKNOWN
            elif BARRIER in line:
                recent, touched = set(), set()
            elif "@llvm.amdgcn.wave.barrier" in line:
                recent.clear()
            text.append(line)
        flow.blocks[name] = "".join(text)
        return touched

    before: dict[str, set[Touch]] = {name: set() for name in flow.place}
    before[flow.entry] = set() if is_kernel else set(UNKNOWN)
    pending = set(flow.place)
    while pending:
        for name in flow.place:
            if name in pending:
                pending.remove(name)
                after = through(name, before[name])
                for following in flow.successors[name]:
                    if not after <= before[following]:
                        before[following] |= after
                        pending.add(following)
