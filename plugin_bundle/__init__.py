"""The Hermes plugin. It decides nothing: it registers what tables.json lists and runs `omh call`.

A fault of omh never stops a tool or a turn: every call has a deadline, and a hook catches everything.
"""

from __future__ import annotations

import contextlib
import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
MAX_REPLY = 1 << 20
MAX_REMEMBERED = 1024
TIMEOUTS_BEFORE_PAUSE = 2
PAUSE_SECONDS = 60.0

Object = dict[str, Any]
log = logging.getLogger(__name__)


class Refused(Exception):
    """omh ran, and said why it would not do what was asked."""


def _read(name: str) -> str:
    with open(os.path.join(HERE, name), encoding="utf-8") as file:
        return file.read()


def _ask_hermes(module: str, function: str, *args: Any) -> str | None:
    """Call into Hermes, whose internals vary by version. None means that it cannot say."""
    try:
        return str(getattr(sys.modules[module], function)(*args) or "")
    except Exception:
        return None


def _start_dir() -> str:
    try:
        return _ask_hermes("agent.runtime_cwd", "resolve_agent_cwd") or os.environ.get("TERMINAL_CWD") or os.getcwd()
    except OSError:  # the folder was deleted, which must not turn the rules off
        return ""


def _terminal_dir(event: Object) -> str:
    """Where the session's terminal stands, which `cd` changes. Empty when Hermes cannot say."""
    key = _ask_hermes("tools.approval", "get_current_session_key", "") or event.get("task_id") or ""
    moved = _ask_hermes("tools.terminal_tool", "get_session_cwd", key)
    return "" if moved is None else moved or _start_dir()


def _text(value: Any) -> str:
    if isinstance(value, list):  # a message with attachments
        return "\n".join(str(part.get("text") or "") for part in value if isinstance(part, dict))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _holds(value: Any, words: list[str]) -> bool:
    return bool(words) and any(map(_text(value).casefold().__contains__, words))


def _run(argv: list[str], data: bytes, seconds: float, environ: dict[str, str] | None) -> tuple[int, bytes]:
    expired = threading.Event()
    with subprocess.Popen(
        argv, bufsize=0, cwd=HERE, env=environ, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        start_new_session=True, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:  # fmt: skip

        def expire() -> None:
            expired.set()
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    child.kill()
                else:
                    os.killpg(child.pid, signal.SIGKILL)

        # communicate() would keep endless output, and polls for the exit, which costs a millisecond.
        timer = threading.Timer(seconds, expire)
        timer.start()
        assert child.stdin and child.stdout
        with contextlib.suppress(OSError), child.stdin:
            while data:
                data = data[child.stdin.write(data) :]
        output = b""
        with child.stdout:
            while len(output) < MAX_REPLY and (chunk := child.stdout.read(1 << 16)):
                output += chunk
        code = child.wait()
        timer.cancel()
    if expired.is_set():
        raise TimeoutError(f"no answer in {seconds:g} s")
    return code, output


class Plugin:
    """One loaded copy of the plugin. Hermes calls it from several threads at once."""

    def __init__(self, home: str, hooks: list[Object]) -> None:
        self.home = home
        self.hooks = {row["hook"]: self.hook(row) for row in hooks}
        self.lock = threading.Lock()
        self.memory: dict[tuple[str, Any], Any] = {}

    def remember(self, kind: str, key: Any, value: Any) -> None:
        with self.lock:
            self.memory.pop((kind, key), None)
            self.memory[kind, key] = value
            if len(self.memory) > MAX_REMEMBERED:
                del self.memory[next(iter(self.memory))]

    def call(self, surface: str, row: Object, args: Any, event: Object) -> Object:
        hermes_home = _ask_hermes("hermes_constants", "get_hermes_home") or os.path.dirname(os.path.dirname(HERE))
        argv = [
            os.path.join(self.home, "bin", "omh.exe" if os.name == "nt" else "omh"), "call", row["call"],
            f"--surface={surface}", f"--omh-home={self.home}", f"--hermes-home={hermes_home}",
            f"--session={event.get('session_id') or ''}", f"--cwd={_terminal_dir(event) or _start_dir()}",
        ]  # fmt: skip
        # omh refuses a slash command where this is set, as it is for every command that the model runs.
        environ = {k: v for k, v in os.environ.items() if k != "HERMES_SESSION_ID"} if surface == "slash" else None
        data = json.dumps(args, ensure_ascii=False, default=str).encode(errors="replace")
        code, output = _run(argv, data, row["seconds"], environ)
        if code == 2 and output.startswith(b"omh: "):
            raise Refused(output.decode(errors="replace").strip())
        reply = json.loads(output) if code == 0 else None
        if not isinstance(reply, dict):
            raise ValueError(f"exit status {code} and no result")
        return reply

    def answer(self, surface: str, row: Object, args: Any, event: Object) -> Object:
        try:
            return self.call(surface, row, args, event)
        except Refused as refusal:
            return {"error": str(refusal)}
        except Exception as error:
            return {"error": f"omh did not answer ({type(error).__name__}); run `omh doctor`"}

    def tool(self, row: Object) -> Callable[..., str]:
        def handler(args: Any, **event: Any) -> str:
            return json.dumps(self.answer("plugin", row, args, event), ensure_ascii=False, separators=(",", ":"))

        return handler

    def command(self, row: Object) -> Callable[..., str]:
        def handler(words: str = "", **_: Any) -> str:
            reply = self.answer("slash", row, {"words": words}, {})
            return str(reply.get("text") or reply.get("error") or "")

        return handler

    def hook(self, row: Object) -> Callable[..., Object | None]:
        def callback(**event: Any) -> Object | None:
            try:
                return self.fire(row, event)
            except Exception as error:
                log.warning("omh skipped %s (%s: %s); run `omh doctor`", row["hook"], type(error).__name__, error)
                return None

        return callback

    def stamp(self, path: str) -> tuple[str, int, int, int] | None:
        try:
            found = os.stat(os.path.join(self.home, path))
        except OSError:
            return None
        return path, found.st_ino, found.st_size, found.st_mtime_ns

    def fire(self, row: Object, event: Object) -> Object | None:
        tool, session = event.get("tool_name"), event.get("session_id")
        this_call = (session, event.get("tool_call_id"))
        if row["forewarns"]:
            self.hooks[row["forewarns"]](**event)
        rules = row["rules_file"] and self.stamp(row["rules_file"])
        if row["tools"] and tool not in row["tools"] and not rules:
            return None
        if "terminal_dir" in row["keys"] and "result" not in event:
            event["terminal_dir"] = _terminal_dir(event)
            self.remember("dir", this_call, event["terminal_dir"])
        elif "terminal_dir" in row["keys"]:
            with self.lock:
                event["terminal_dir"] = self.memory.pop(("dir", this_call), None)
        event["memo"] = self.memory.get(("memo", session))
        event["terminal_backend"] = os.environ.get("TERMINAL_ENV")

        # The files are stamped before omh reads them, so that an edit in between is not missed.
        values = {**event["args"], **event} if isinstance(event.get("args"), dict) else event
        alike = (row["hook"], *(str(values.get(key)) for key in row["alike_by"]))
        quiet, stamped = self.memory.get(("quiet", alike), ({"files": []}, None))
        stamps = [rules, *map(self.stamp, quiet["files"])]
        if stamps == stamped and not _holds(event.get("args"), quiet["unless"]):
            return None
        timeouts, last = self.memory.get(("timeouts", row["hook"]), (0, 0.0))
        if not rules and timeouts >= TIMEOUTS_BEFORE_PAUSE and time.monotonic() < last + PAUSE_SECONDS:
            return None

        given = {key: event[key] for key in row["keys"] if event.get(key) is not None}
        args = {key: _text(value) if row["keys"][key] == "string" else value for key, value in given.items()}
        try:
            reply = self.call("hook", row, args, event)
        except TimeoutError:
            self.remember("timeouts", row["hook"], (timeouts + 1, time.monotonic()))
            raise
        self.remember("timeouts", row["hook"], (0, 0.0))
        if "quiet" in reply:
            self.remember("quiet", alike, (reply["quiet"], stamps))
        if "memo" in reply:
            self.remember("memo", session, reply["memo"])
        if reply.get("warning"):
            log.warning("omh: %s", reply["warning"])
        directive = reply.get("directive")
        return directive if isinstance(directive, dict) else None


def register(ctx: Any) -> None:
    tables = json.loads(_read("tables.json"))
    plugin = Plugin(_read(tables["home_file"]).rstrip("\r\n"), tables["hooks"])
    for row in tables["tools"]:
        ctx.register_tool(row["call"], "omh", row["schema"], plugin.tool(row))
    for row in tables["commands"]:
        ctx.register_command(row["call"], plugin.command(row), description=row["description"], args_hint=row["hint"])
    for name, callback in plugin.hooks.items():
        ctx.register_hook(name, callback)
    # Last, so that only a complete load is recorded, and aside, so that Hermes does not wait for it.
    threading.Thread(target=plugin.hook(tables["on_load"]), name="omh-load").start()
