"""Writes the IR that takes a kernel's arguments from their segment, as the GPU does, and calls it."""

import re


def split(parameters: str) -> list[str]:
    """Splits a list at its commas. It ends at the bracket that closes it."""
    parts, depth = [""], 0
    for character in parameters:
        depth += (character in "([{<") - (character in ")]}>")
        if depth < 0:
            break
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def entry(name: str, parameters: str, lanes_meet: bool) -> str:
    """Defines 'kernel.NAME', which launch.h knows as a Kernel."""
    lines, passed, end = [], [], "0"
    for i, parameter in enumerate(split(parameters)):
        by_reference = re.search(r"byref\((.*?)\) align (\d+)", parameter)
        kind = by_reference[1] if by_reference else re.findall(r"<.*?>|\S+", parameter)[0]
        lines += [
            f"%size{i} = add i64 0, ptrtoint (ptr getelementptr ({kind}, ptr null, i32 1) to i64)",
            f"%low{i} = sub i64 {by_reference[2] if by_reference else f'%size{i}'}, 1",
            f"%high{i} = xor i64 %low{i}, -1",
            f"%past{i} = add i64 {end}, %low{i}",
            f"%offset{i} = and i64 %past{i}, %high{i}",
            f"%end{i} = add i64 %offset{i}, %size{i}",
            f"%place{i} = getelementptr i8, ptr %segment, i64 %offset{i}",
        ]
        if by_reference:
            passed.append(f"ptr %place{i}")
        else:
            lines.append(f"%value{i} = load {kind}, ptr %place{i}, align 1")
            extension = "".join(re.findall(r" (?:signext|zeroext)\b", parameter))
            passed.append(f"{kind}{extension} %value{i}")
        end = f"%end{i}"
    lines += [
        f"%past = add i64 {end}, 7",
        "%offset = and i64 %past, -8",
        "%hidden = getelementptr i8, ptr %segment, i64 %offset",
        "call void @wavefront_start(ptr %hidden)",
        f"call void @device.{name}({', '.join(passed)})",
        "ret void",
    ]
    body = "".join(f"  {line}\n" for line in lines)
    return (
        f"@kernel.{name} = constant {{ptr, i8}} {{ptr @entry.{name}, i8 {int(lanes_meet)}}}\n"
        f"define internal void @entry.{name}(ptr %segment) nounwind {{\n{body}}}\n"
    )
