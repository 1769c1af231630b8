#!/usr/bin/env python3
"""Lists includes that point against the flow of data or go in a circle, and types that clash.

Its argument is a src folder.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those before it.
LAYERS = "base output binary x86 model sim loop replay study host view io lib cli".split()

DECODERS = re.compile(r"(Zydis|Zycore)\b|x86\.h$")
XML_OR_IO = re.compile(r"libxml/|(stdio|unistd|fcntl)\.h$")
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)
TAG = re.compile(r"^(?:struct|enum|union) (\w+) \{", re.MULTILINE)

Includes = dict[str, list[str]]


def layer_of(name: str) -> str:
    return name.partition("/")[0]


def read_includes(root: Path) -> Includes:
    """What each file includes, with the project's own files named from the root."""

    def resolve(path: Path, bracket: str, name: str) -> str:
        beside = (path.parent / name).resolve()
        if bracket == '"' and beside.exists() and beside.is_relative_to(root):
            return beside.relative_to(root).as_posix()
        return name

    return {
        path.relative_to(root).as_posix(): [
            resolve(path, *include) for include in INCLUDE.findall(path.read_text(encoding="utf-8"))
        ]
        for path in sorted(root.glob("*/**/*"))
        if path.suffix in (".c", ".h", ".def", ".inc")
    }


def seen_by(name: str, includes: Includes) -> set[str]:
    """All that a file includes, directly or not."""
    seen: set[str] = set()
    waiting = [name]
    while waiting:
        new = set(includes.get(waiting.pop(), [])) - seen
        seen |= new
        waiting += new
    return seen


def faults(includes: Includes) -> Iterator[str]:
    for name, headers in includes.items():
        layer = layer_of(name)
        if layer not in LAYERS:
            yield f"{name} is in no layer"
            continue
        for header in headers:
            other = layer_of(header)
            if other in LAYERS[LAYERS.index(layer) + 1 :]:
                yield f"{name} includes {header}"
        for header in sorted(seen_by(name, includes)):
            if layer != "x86" and DECODERS.match(header):
                yield f"{name} sees {header}"
            if layer == "sim" and XML_OR_IO.match(header):
                yield f"{name} sees {header}"


def circles(includes: Includes) -> set[str]:
    """The groups of modules that include each other, each as a line. x.c and x.h are one module."""
    uses: Includes = {}
    for name, headers in includes.items():
        module = name.rpartition(".")[0]
        others = {header.rpartition(".")[0] for header in headers if header in includes}
        uses.setdefault(module, []).extend(others - {module})
    seen = {module: seen_by(module, uses) for module in uses}
    groups = (sorted(other for other in seen[module] if module in seen[other]) for module in uses)
    return {"these include each other: " + " ".join(group) for group in groups if group}


def clashes(root: Path) -> Iterator[str]:
    """No file could include two headers that define one tag."""
    homes: dict[str, str] = {}
    for path in sorted(root.glob("*/**/*.h")):
        name = path.relative_to(root).as_posix()
        for tag in TAG.findall(path.read_text(encoding="utf-8")):
            if homes.setdefault(tag, name) != name:
                yield f"{homes[tag]} and {name} both define {tag}"


def main(root: Path) -> int:
    includes = read_includes(root.resolve())
    found = [*faults(includes), *sorted(circles(includes)), *clashes(root)]
    if not includes:
        found = [f"{root} has no sources"]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
