"""Stand in for Hermes: load the plugin of this HOME, and time each call that standard input asks for.

A request is one line, {"kind", "name", "args"}. Its answer is one line, {"seconds", "result"} or {"error"}.
Any plugin will do, so this also times the Python oh-my-hermes.
"""

from __future__ import annotations

import importlib.util
import json
import logging
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

MODULE = "timed_plugin"


class Host(logging.Handler):
    """Keeps what a plugin registers, and what it logs: a hook that fails says so only there."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.handlers: dict[tuple[str, str], list[Callable[..., Any]]] = defaultdict(list)
        self.warnings: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.warnings.append(record.getMessage())

    def register_tool(self, name: str, toolset: str, schema: Any, handler: Callable[..., Any], **_: Any) -> None:
        self.handlers["tool", name].append(handler)

    def register_hook(self, name: str, callback: Callable[..., Any]) -> None:
        self.handlers["hook", name].append(callback)

    def register_command(self, name: str, handler: Callable[..., Any], **_: Any) -> None:
        self.handlers["slash", name].append(handler)

    def __getattr__(self, name: str) -> Callable[..., None]:
        if not name.startswith("register_"):
            raise AttributeError(name)
        return lambda *args, **kwargs: None

    def load(self) -> None:
        self.handlers.clear()
        for name in [name for name in sys.modules if name.startswith(MODULE)]:
            del sys.modules[name]
        spec = importlib.util.spec_from_file_location(MODULE, Path.home() / ".hermes/plugins/omh/__init__.py")
        assert spec and spec.loader
        plugin = sys.modules[MODULE] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(plugin)
        plugin.register(self)

    def call(self, kind: str, name: str, args: Any) -> Any:
        if (kind, name) == ("hook", "load"):
            self.load()
            return None
        handlers = self.handlers[kind, "omh" if kind == "slash" else name]
        if not handlers:
            raise LookupError(f"no {kind} {name}")
        if kind == "tool":
            return handlers[0](args, session_id="chat")
        if kind == "slash":
            return handlers[0](args)
        return [handler(**args) for handler in handlers]

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        self.warnings.clear()
        start = time.perf_counter()
        result = self.call(**request)
        seconds = time.perf_counter() - start
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        if request["kind"] == "tool":
            result = json.loads(result)
        failure = result.get("error") if isinstance(result, dict) else None
        if isinstance(result, str) and result.startswith("omh: "):
            failure = result
        if failure or self.warnings:
            return {"error": failure or self.warnings}
        return {"seconds": seconds, "result": result}


def main() -> None:
    host = Host()
    logging.getLogger().addHandler(host)
    host.load()
    for line in sys.stdin:
        try:
            answer = host.answer(json.loads(line))
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer, default=str), flush=True)


if __name__ == "__main__":
    main()
