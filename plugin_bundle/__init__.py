"""The Hermes plugin. It decides nothing: it registers what tables.json lists and runs `omh call`.

A fault of omh never stops a tool or a turn: every call has a deadline, and a hook catches everything.
"""

from __future__ import annotations

import contextlib
import contextvars
import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
MAX_REPLY = 1 << 20
MAX_REMEMBERED = 1024
TIMEOUTS_BEFORE_PAUSE = 2
PAUSE_SECONDS = 60.0
HERMES_SENDS_BACK = "HERMES_VERIFY_ON_STOP"

Object = dict[str, Any]
log = logging.getLogger(__name__)
# The session in which a gateway's message was typed. Hermes does not tell a slash command.
typed_in: contextvars.ContextVar[str | None] = contextvars.ContextVar("omh_typed_in", default=None)


class Refused(Exception):
    """omh ran, and said why it would not do what was asked."""


# What Hermes knows and tells no hook. Its internals vary by version, so None means that it cannot say.


def _ask_hermes(module: str, function: str, *args: Any) -> str | None:
    try:
        return str(getattr(sys.modules[module], function)(*args) or "")
    except Exception:
        return None


def _host_dir() -> str:
    try:
        return os.getcwd()
    except OSError:  # the folder was deleted, which must not turn the rules off
        return ""


def _start_dir() -> str:
    return _ask_hermes("agent.runtime_cwd", "resolve_agent_cwd") or os.environ.get("TERMINAL_CWD") or _host_dir()


def _terminal_dir(event: Object) -> str | None:
    """Where the session's terminal stands, which `cd` changes."""
    key = _ask_hermes("tools.approval", "get_current_session_key", "") or event.get("task_id") or ""
    moved = _ask_hermes("tools.terminal_tool", "get_session_cwd", key)
    return None if moved is None else moved or _start_dir()


def _terminal_backend(_: Object) -> str | None:
    """A process that serves several profiles has only the first one's backend in its environment."""
    if "tools.terminal_scope" in sys.modules:
        return _ask_hermes("tools.terminal_scope", "terminal_env", "TERMINAL_ENV", "local") or "unknown"
    return os.environ.get("TERMINAL_ENV")


def _command_line_agent(event: Object) -> Any:
    """The agent of Hermes' command line, if the event is its own."""
    agent = getattr(sys.modules.get("cli"), "_active_agent_ref", None)
    return agent if agent and getattr(agent, "session_id", None) == event.get("session_id") else None


def _summary_id(event: Object) -> str | None:
    """A checksum of the summary that the latest compaction left in the conversation."""
    for message in reversed(event.get("conversation_history") or []):
        text = _text(message.get("content") or "") if message.get("role") != "tool" else ""
        if "[CONTEXT COMPACTION" in text or message.get("_compressed_summary"):
            return str(zlib.crc32(text.encode(errors="replace")))
    return None


FACTS: dict[str, Callable[[Object], Any]] = {
    "host_dir": lambda _: _host_dir(),
    "summary_id": _summary_id,
    "task_dir": lambda event: _ask_hermes("tools.terminal_tool", "get_session_cwd", event.get("task_id")),
    "terminal_backend": _terminal_backend,
    "terminal_dir": _terminal_dir,
    "terminal_home": lambda _: _ask_hermes("hermes_constants", "get_subprocess_home") or os.path.expanduser("~"),
    "tool_names": lambda event: list(getattr(_command_line_agent(event), "valid_tool_names", None) or []),
}


def _print_under_stream(line: str, event: Object) -> bool:
    """Hermes' command line never shows a changed reply once it has streamed it, so the line is printed there."""
    stream = getattr(_command_line_agent(event), "stream_delta_callback", None)
    if not stream or not getattr(getattr(stream, "__self__", None), "_stream_box_opened", True):
        return False
    stream("\n\n")  # it holds back the reply's last line until that ends
    for part in line.splitlines():
        getattr(sys.modules["cli"], "_cprint", print)(f"    {part}")
    return True


def _note_session(event: Any = None, session_store: Any = None, **_: Any) -> None:
    typed_in.set("")
    with contextlib.suppress(Exception):
        typed_in.set(session_store.peek_session_id(session_store._generate_session_key(event.source)) or "")


def _read(name: str) -> str:
    with open(os.path.join(HERE, name), encoding="utf-8") as file:
        return file.read()


def _text(value: Any) -> str:
    if isinstance(value, list):  # a message with attachments
        return "\n".join(str(part.get("text") or "") for part in value if isinstance(part, dict))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _holds(value: Any, cues: list[str]) -> bool:
    return bool(cues) and any(map(_text(value).casefold().__contains__, cues))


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
        self.rows = {row["hook"]: row for row in hooks}
        self.lock = threading.Lock()
        self.memory: dict[tuple[str, Any], Any] = {}
        self.last_session = ""
        # The sessions whose agent omh will send back in this turn. None when the user has set Hermes' own switch.
        self.guarded: set[str] | None = None if HERMES_SENDS_BACK in os.environ else set()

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
            self.wake(list(self.rows))  # a tool can give any hook something to say
            return json.dumps(self.answer("plugin", row, args, event), ensure_ascii=False, separators=(",", ":"))

        return handler

    def command(self, row: Object) -> Callable[..., str]:
        def handler(words: str = "", **_: Any) -> str:
            session = self.last_session if typed_in.get() is None else typed_in.get()
            reply = self.answer("slash", row, {"words": words}, {"session_id": session, "task_id": session})
            return str(reply.get("text") or reply.get("error") or "")

        return handler

    def hook(self, row: Object) -> Callable[..., Object | str | None]:
        def callback(**event: Any) -> Object | str | None:
            try:
                return self.deliver(self.ask(row, event), event)
            except Exception as error:
                log.warning("omh skipped %s (%s: %s); run `omh doctor`", row["hook"], type(error).__name__, error)
                return None

        return callback

    def ask(self, row: Object, event: Object) -> Object:
        """Return omh's reply to an event, or an empty one without a process if the event is of no interest."""
        rules = row["rules_file"] and self.stamp(row["rules_file"])
        # Hermes reviews a chat in the background under that chat's own id.
        in_review = _ask_hermes("tools.skill_provenance", "is_background_review")
        if not in_review:
            self.follow_session(row, event)
        tool = event.get("tool_name") or ""
        unwanted = tool.startswith(tuple(row["skips"])) or (row["tools"] and tool not in row["tools"])
        if (unwanted or in_review) and not rules:
            return {}
        event.update({key: FACTS[key](event) for key in row["keys"] if key in FACTS})

        # The files are stamped before omh reads them, so that an edit in between is not missed.
        quiet, stamped = self.memory.get(self.alike(row, event), ({"files": []}, None))
        stamps = [rules, *map(self.stamp, quiet["files"])]
        if stamps == stamped and not _holds(event.get(row["cued_by"]), quiet["unless"]):
            return {}
        self.wake(row["wakes"])
        reply = self.call_hook(row, event, may_pause=not rules)
        if "quiet" in reply:
            about = self.rows[reply["quiet"].get("hook") or row["hook"]]
            self.remember(*self.alike(about, event), (reply["quiet"], stamps))
        return reply

    def call_hook(self, row: Object, event: Object, may_pause: bool) -> Object:
        timeouts, last = self.memory.get(("timeouts", row["hook"]), (0, 0.0))
        if may_pause and timeouts >= TIMEOUTS_BEFORE_PAUSE and time.monotonic() < last + PAUSE_SECONDS:
            return {}
        given = {key: event[key] for key in row["keys"] if event.get(key) is not None}
        args = {key: _text(value) if row["keys"][key] == "string" else value for key, value in given.items()}
        try:
            reply = self.call("hook", row, args, event)
        except TimeoutError:
            self.remember("timeouts", row["hook"], (timeouts + 1, time.monotonic()))
            raise
        self.remember("timeouts", row["hook"], (0, 0.0))
        return reply

    def deliver(self, reply: Object, event: Object) -> Object | str | None:
        if reply.get("warning"):
            log.warning("omh: %s", reply["warning"])
        if reply.get("sends_back"):
            self.guard(event["session_id"], True)
        if reply.get("line") and _print_under_stream(reply["line"], event):
            return None
        answer = reply.get("directive") or reply.get("text")
        return answer if isinstance(answer, (dict, str)) else None

    def follow_session(self, row: Object, event: Object) -> None:
        task, session = event.get("task_id"), event.get("session_id")
        if task and session:
            self.remember("task", task, session)
        # A tool that execute_code calls is told only the task.
        event["session_id"] = session or self.memory.get(("task", task), "")
        if event.get("platform") in ("cli", "tui"):
            self.last_session = event["session_id"]
        if row["hook"] in ("transform_llm_output", "on_session_finalize"):
            self.guard(event["session_id"], False)

    def guard(self, session: str, guarded: bool) -> None:
        """Switch Hermes' own verify-on-stop off for as long as omh does that job, or the agent hears from both."""
        if self.guarded is None:
            return
        with self.lock:
            self.guarded = self.guarded | {session} if guarded else self.guarded - {session}
            if self.guarded:
                os.environ[HERMES_SENDS_BACK] = "0"
            else:
                os.environ.pop(HERMES_SENDS_BACK, None)

    def alike(self, row: Object, event: Object) -> tuple[str, Any]:
        values = {**event["args"], **event} if isinstance(event.get("args"), dict) else event
        return row["hook"], tuple(str(values.get(key)) for key in row["alike_by"])

    def wake(self, hooks: list[str]) -> None:
        with self.lock:
            for key in [key for key in self.memory if key[0] in hooks]:
                self.memory[key] = (self.memory[key][0], None)

    def stamp(self, path: str) -> tuple[str, int, int, int] | None:
        try:
            found = os.stat(os.path.join(self.home, path))
        except OSError:
            return None
        return path, found.st_ino, found.st_size, found.st_mtime_ns


def register(ctx: Any) -> None:
    tables = json.loads(_read("tables.json"))
    plugin = Plugin(_read(tables["home_file"]).rstrip("\r\n"), tables["hooks"])
    for row in tables["tools"]:
        ctx.register_tool(row["call"], "omh", row["schema"], plugin.tool(row))
    for row in tables["commands"]:
        ctx.register_command(row["call"], plugin.command(row), description=row["description"], args_hint=row["hint"])
    for row in tables["hooks"]:
        ctx.register_hook(row["hook"], plugin.hook(row))
    ctx.register_hook("pre_gateway_dispatch", _note_session)
    # Last, so that only a complete load is recorded, and aside, so that Hermes does not wait for it.
    threading.Thread(target=plugin.hook(tables["on_load"]), name="omh-load").start()
