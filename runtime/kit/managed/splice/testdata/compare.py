"""Check with PyYAML that each edited config holds its earlier values plus ours.

Arguments: the skills folder, and then any model aliases as name=target.
"""

import json
import sys
from typing import Any

import yaml


def section(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key) or {}
    parent[key] = {"default": value} if isinstance(value, str) else dict(value)
    result: dict[str, Any] = parent[key]
    return result


def append(parent: dict[str, Any], key: str, item: str) -> None:
    value = parent.get(key) or []
    if isinstance(value, str):
        value = json.loads(value) if value.startswith("[") else [value]
    parent[key] = [*value, item]


def main() -> int:
    failed = False
    for name, pair in json.load(sys.stdin.buffer).items():
        want = yaml.safe_load(pair["Before"]) or {}
        append(section(want, "skills"), "external_dirs", sys.argv[1])
        append(section(want, "plugins"), "enabled", "omh")
        for alias, target in (word.split("=") for word in sys.argv[2:]):
            section(section(want, "model"), "aliases")[alias] = target
        got = yaml.safe_load(pair["After"])
        if got != want:
            print(f"{name}:\n  got  {got}\n  want {want}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
