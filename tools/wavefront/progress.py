"""Makes lanes report how far they have come, so that the scheduler knows which of them meet."""

import re

from wavefront.flow import NAME, Flow

CALLEE = re.compile(rf"\bcall [^@\n]*?([@%]{NAME})\(")
PHIS = re.compile(r"(?:  %\S+ = phi .*\n)*")
INDIRECT = "%"


def callees(code: str) -> set[str]:
    return {INDIRECT if name.startswith("%") else name for name in CALLEE.findall(code)}


def meeting_intrinsics(ir: str) -> set[str]:
    """LLVM calls an intrinsic convergent if it involves other lanes."""
    groups = set(re.findall(r"^attributes (#\d+) = .*\bconvergent\b", ir, re.MULTILINE))
    declared = re.findall(r"^declare [^@\n]*(@llvm\.amdgcn[\w.]+)\(.* (#\d+)$", ir, re.MULTILINE)
    return {name for name, group in declared if group in groups} | {"@llvm.amdgcn.s.sleep", "@wavefront_step"}


def with_callers(meeting: set[str], functions: dict[str, Flow], kernels: set[str]) -> set[str]:
    """Adds every function that reaches one in which lanes meet."""
    calls = {name: callees(flow.body()) for name, flow in functions.items()}
    calls[INDIRECT] = set(functions) - kernels
    while found := {name for name, called in calls.items() if name not in meeting and called & meeting}:
        meeting = meeting | found
    return meeting


def trace(flow: Flow, meeting: set[str]) -> None:
    """Marks the blocks that hold a meeting, and the headers of the loops around them."""
    marked = {name for name in flow.place if callees(flow.blocks[name]) & meeting}
    loops = {header: body for header, body in flow.loops.items() if body & marked}
    for name, place in flow.place.items():
        calls = "  %wavefront.caller = call i32 @wavefront_call()\n" if name == flow.entry else ""
        if name in marked or name in loops:
            depth = sum(name in body for body in loops.values())
            calls += f"  call void @wavefront_enter(i32 {place}, i32 {depth}, i32 {int(name in loops)})\n"
        code = PHIS.sub(r"\g<0>" + calls, flow.blocks[name], count=1)
        leave = "  call void @wavefront_return(i32 %wavefront.caller)\n  ret "
        flow.blocks[name] = re.sub(r"^  ret ", leave, code, flags=re.MULTILINE)
