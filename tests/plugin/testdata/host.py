"""A stand-in for Hermes: host.py old|new. It answers one JSON request a line.

"old" fires hooks as 0.19 does: on the caller's thread, with no time limit, skipping one that raises.
"new" gives each a worker thread and a time limit, and blocks the tool when pre_tool_call raises or is late.
"""

from __future__ import annotations

import importlib.util
import json
import logging
import os
import subprocess
import sys
import threading
import types
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Object = dict[str, Any]
HOME = Path.home() / ".hermes"
HOOK_SECONDS = 30
MAX_NUDGES = 3


def provide(name: str, **functions: Callable[..., Any]) -> None:
    """Offer one of Hermes' own modules."""
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(functions)


def call_mcp(tool: str, args: Object) -> str:
    """Call a tool as Hermes' MCP client does: ids from 0, and little of the environment."""
    environ = {name: os.environ[name] for name in ("PATH", "HOME")}
    with subprocess.Popen(["omh", "mcp", "serve"], env=environ, text=True, stdin=-1, stdout=-1) as server:
        assert server.stdin and server.stdout
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "mcp", "version": "0"}}
        messages: list[Object] = [
            {"id": 0, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": args}},
        ]
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                reply = json.loads(server.stdout.readline())
    return json.dumps({"result": reply["result"]["content"][0]["text"]})


class Host(logging.Handler):
    def __init__(self, new: bool) -> None:
        super().__init__()
        self.new = new
        self.tools: dict[str, Callable[..., Any]] = {}
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.commands: dict[str, Callable[..., Any]] = {}
        self.dirs: dict[str, str] = {}
        self.logged: list[str] = []
        self.calls = 0
        self.started = 0
        self.timing_out = False

    def emit(self, record: logging.LogRecord) -> None:
        self.logged.append(record.getMessage())

    def register_tool(self, name: str, toolset: str, schema: Object, handler: Callable[..., Any]) -> None:
        assert schema["name"] == name and toolset == "omh" and schema["parameters"]["type"] == "object"
        self.tools[name] = handler

    def register_hook(self, name: str, callback: Callable[..., Any]) -> None:
        self.hooks[name] = callback

    def register_command(self, name: str, handler: Callable[..., Any], description: str, args_hint: str) -> None:
        self.commands[name] = handler

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen" and "call" in args[1]:
            self.started += 1
            if self.timing_out:
                raise TimeoutError

    def time_out(self, on: bool) -> None:
        """Make each call to omh time out, without the wait."""
        self.timing_out = on

    def load(self) -> None:
        provide("hermes_constants", get_hermes_home=lambda: HOME)
        provide("tools.terminal_tool", get_session_cwd=self.dirs.get)
        logging.getLogger().addHandler(self)
        sys.addaudithook(self.audit)
        spec = importlib.util.spec_from_file_location("hermes_plugins.omh", HOME / "plugins" / "omh" / "__init__.py")
        assert spec and spec.loader
        plugin = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(plugin)
        plugin.register(self)
        for thread in threading.enumerate():
            if thread.name == "omh-load":
                thread.join()

    def hook(self, name: str, **event: Any) -> Any:
        if name not in self.hooks:
            return None
        event["telemetry_schema_version"] = "hermes.observer.v1"
        try:
            if self.new:
                worker = ThreadPoolExecutor(1).submit(self.hooks[name], **event, added_later=object())
                return worker.result(HOOK_SECONDS)
            return self.hooks[name](**event)
        except Exception as error:
            self.logged.append(f"{name} raised {error!r}")
            return {"action": "block", "message": "a hook failed"} if self.new and name == "pre_tool_call" else None

    def terminal(self, session: str, command: str, workdir: str = "") -> str:
        script = f'{command}\ncode=$?; echo; pwd; exit "$code"'
        folder = Path(self.dirs.get(session, "."), workdir)
        done = subprocess.run(["sh", "-c", script], cwd=folder, text=True, stdout=-1, stderr=-2)
        output, _, self.dirs[session] = done.stdout.rstrip("\n").rpartition("\n")
        return json.dumps({"output": output.strip(), "exit_code": done.returncode, "error": None})

    def tool(self, session: str, name: str, args: Object, changed: set[str]) -> str:
        self.calls += 1
        ids = {"session_id": session, "task_id": session, "tool_call_id": f"call_{self.calls}"}
        directive = self.hook("pre_tool_call", tool_name=name, args=args, **ids) or {}
        status = "ok"
        if directive.get("action") == "block" and directive.get("message"):
            result, status = json.dumps({"error": directive["message"]}), "blocked"
        elif name == "terminal":
            result = self.terminal(session, **args)
        elif name == "write_file":
            path = Path(args["path"]).absolute()
            result = json.dumps({"bytes_written": path.write_text(args["content"])})
            changed.add(str(path))
        elif name == "execute_code":
            done = subprocess.run([sys.executable, "-c", args["code"]], text=True, stdout=-1, stderr=-2)
            result = json.dumps({"output": done.stdout})
        elif name.startswith("mcp__bridge__"):
            result = call_mcp(name.removeprefix("mcp__bridge__"), args)
        elif name in self.tools:
            result = self.tools[name](args, task_id=session, session_id=session, user_task=None)
            assert isinstance(result, str)
        else:
            result = json.dumps({"status": "dispatched"})
        ended = {"tool_name": name, "args": args, "result": result, "status": status, "duration_ms": 12, **ids}
        self.hook("post_tool_call", **ended)
        return str(self.hook("transform_tool_result", **ended) or result)

    def turn(self, session: str, message: str, script: list[Object], first: bool) -> Object:
        ids = {"session_id": session, "platform": "cli", "model": "scripted"}
        if first:
            self.hook("on_session_start", **ids)
        added = self.hook("pre_llm_call", user_message=message, conversation_history=[], is_first_turn=first, **ids)
        after: list[str] = []
        changed: set[str] = set()
        attempt = 0
        for step in script:
            if "tool" in step:
                after.append(self.tool(session, step["tool"], step.get("args", {}), changed))
                continue
            asked = changed and attempt < MAX_NUDGES
            nudge = asked and self.hook("pre_verify", attempt=attempt, changed_paths=sorted(changed), **ids)
            if not nudge or nudge.get("action") != "continue":
                break
            attempt += 1
            after.append(nudge["message"])
        assert len(after) == len(script) - 1, f"a script of {len(script)} steps got these answers: {after}"
        reply = script[-1]["say"]
        shown = self.hook("transform_llm_output", response_text=reply, **ids) or reply
        self.hook("on_session_end", completed=True, interrupted=False, **ids)
        return {"message": f"{message}\n\n{added['context']}" if added else message, "after": after, "shown": shown}

    def slash(self, name: str, words: str) -> Any:
        os.environ["HERMES_SESSION_ID"] = "set-for-the-whole-process"
        return self.commands[name](words)

    def setenv(self, name: str, value: str) -> None:
        os.environ[name] = value

    def answer_with(self, module: str, function: str, value: Any) -> None:
        """Offer a function that only some versions of Hermes have."""
        provide(module, **{function: lambda *_: value})

    def getenv(self, name: str) -> str:
        return os.environ.get(name, "")

    def forget_module(self, name: str) -> None:
        del sys.modules[name]

    def report(self) -> Object:
        return {"log": "\n".join(self.logged), "started": self.started}


def main() -> None:
    host = Host(new=sys.argv[1] == "new")
    host.load()
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps(getattr(host, method)(**arguments)), flush=True)


if __name__ == "__main__":
    main()
