"""The Hermes plugin. It decides nothing: it registers what tables.json lists and runs `omh call`."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
TOOL_SECONDS = 20.0


def _read(name: str) -> str:
    with open(os.path.join(HERE, name), encoding="utf-8") as file:
        return file.read()


def _call(home: str, name: str, args: Any, session: str) -> str:
    binary = os.path.join(home, "bin", "omh.exe" if os.name == "nt" else "omh")
    hermes_home = os.path.dirname(os.path.dirname(HERE))
    command = [binary, "call", name, "--omh-home", home, "--hermes-home", hermes_home, "--session", session]
    try:
        done = subprocess.run(command, input=json.dumps(args).encode(), capture_output=True, timeout=TOOL_SECONDS)
        if done.returncode != 0:
            return json.dumps({"error": done.stderr.decode(errors="replace").strip()})
        return done.stdout.decode()
    except Exception as error:
        return json.dumps({"error": f"omh did not answer ({type(error).__name__}); run `omh doctor`"})


def _tool(home: str, name: str) -> Callable[..., str]:
    def handler(args: Any, **kwargs: Any) -> str:
        return _call(home, name, args, str(kwargs.get("session_id") or ""))

    return handler


def register(ctx: Any) -> None:
    tables = json.loads(_read("tables.json"))
    home = _read(tables["home_file"]).rstrip("\r\n")
    for schema in tables["tools"] or []:
        ctx.register_tool(schema["name"], "omh", schema, _tool(home, schema["name"]))
