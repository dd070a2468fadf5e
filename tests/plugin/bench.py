"""Time the plugin's hooks from Python, as Hermes pays for them.

    python3 tests/plugin/bench.py bin/omh [--runs 10000]

It sets the given omh up in a throw-away home and loads whatever plugin that installs, so it times the
Python oh-my-hermes as well. Run it with that program's own interpreter then.
"""

from __future__ import annotations

import argparse
import importlib.util
import itertools
import logging  # noqa: F401 (Hermes has loaded it before any plugin)
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

REQUEST = "review this pull request for bugs and plan the refactor"
LOG_LINE = "\n12:00:01 INFO served /health in 3 ms"
SAMPLES = 200
SECONDS_PER_CASE = 3


class Context:
    """Keeps a plugin's hooks, and accepts whatever else it registers."""

    def __init__(self) -> None:
        self.hooks: dict[str, list[Callable[..., Any]]] = defaultdict(list)
        self.sessions = itertools.count()

    def register_hook(self, name: str, callback: Callable[..., Any]) -> None:
        self.hooks[name].append(callback)

    def __getattr__(self, name: str) -> Callable[..., None]:
        if not name.startswith("register_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: None

    def fire(self, name: str, **event: Any) -> list[Any]:
        return [callback(**event) for callback in self.hooks[name]]

    def turn(self, message: str) -> list[Any]:
        session = f"s{next(self.sessions)}"
        event = {"session_id": session, "conversation_history": [], "is_first_turn": False, "model": "m", "platform": "cli"}
        return self.fire("pre_llm_call", user_message=message, **event)

    def tool(self, name: str, **args: str) -> None:
        self.fire("pre_tool_call", session_id="s", tool_name=name, args=args)
        self.fire("post_tool_call", session_id="s", tool_name=name, args=args, result='{"exit_code": 0}', status="ok")


def load(folder: Path) -> Context:
    for name in [name for name in sys.modules if name.startswith("timed_plugin")]:
        del sys.modules[name]
    spec = importlib.util.spec_from_file_location("timed_plugin", folder / "__init__.py")
    assert spec and spec.loader
    plugin = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(plugin)
    context = Context()
    plugin.register(context)
    return context


def measure(label: str, action: Callable[[], object]) -> None:
    samples: list[float] = []
    while len(samples) < SAMPLES and sum(samples) < SECONDS_PER_CASE:
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
    print(f"{label:<36}{statistics.median(samples) * 1000:>11.3f} ms  (median of {len(samples)})")


def add_runs(omh: Path, home: Path, count: int) -> None:
    """Record one run, and copy it under other ids."""
    subprocess.run([omh, "runtime", "record", "--skill", "plan", "--harness", "planning"], check=True, capture_output=True)
    first = next(path for path in (home / ".omh" / "runtime" / "runs").iterdir() if path.is_dir())
    files = {path.name: path.read_text() for path in first.glob("*.json*")}
    for number in range(1, count):
        copy = first.with_name(f"{first.name[:-6]}{number:06x}")
        copy.mkdir()
        for name, text in files.items():
            (copy / name).write_text(text.replace(first.name, copy.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("omh", help="the omh to set up")
    parser.add_argument("--runs", type=int, default=10_000, help="how many runs to put on disk for the second round")
    options = parser.parse_args()
    omh = Path(shutil.which(options.omh) or options.omh).absolute()
    with tempfile.TemporaryDirectory() as folder:
        home, path = Path(folder), os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=folder, USERPROFILE=folder, PATH=path, LANG="C.UTF-8")
        os.chdir(folder)
        subprocess.run([omh, "setup", "--yes"], check=True, capture_output=True)
        plugin = home / ".hermes" / "plugins" / "omh"
        measure("import and register", lambda: load(plugin))
        context = load(plugin)
        large = REQUEST + LOG_LINE * (2**20 // len(LOG_LINE))
        assert any(context.turn(REQUEST)), "a work request got no hint, so the timings would mean nothing"
        measure("pre_llm_call, work request", lambda: context.turn(REQUEST))
        measure("pre_llm_call, small talk", lambda: context.turn("good morning!"))
        measure("pre_llm_call, 1 MB", lambda: context.turn(large))
        measure("both tool hooks, read_file", lambda: context.tool("read_file", path="a.py"))
        measure("both tool hooks, terminal ls", lambda: context.tool("terminal", command="ls"))
        add_runs(omh, home, options.runs)
        measure(f"work request, {options.runs} runs", lambda: context.turn(REQUEST))
        measure(f"small talk, {options.runs} runs", lambda: context.turn("good morning!"))
        os.chdir(home.parent)


if __name__ == "__main__":
    main()
