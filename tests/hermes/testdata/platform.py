"""A chat platform for Hermes' gateway. Each line of standard input is a message, and each post goes to a file."""

from __future__ import annotations

import asyncio
import json
import os
import sys
import uuid
from typing import Any

from gateway.config import Platform
from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult


class Adapter(BasePlatformAdapter):
    def __init__(self, config: Any) -> None:
        super().__init__(config, Platform("testchat"))

    async def connect(self, **_: Any) -> bool:
        self.listener = asyncio.create_task(self.listen())
        self._mark_connected()
        return True

    async def listen(self) -> None:
        while line := await asyncio.to_thread(sys.stdin.readline):
            chat, text = json.loads(line)
            source = self.build_source(chat_id=chat, chat_type="dm", user_id=chat, user_name=chat)
            await self.handle_message(MessageEvent(text=text, source=source, message_id=uuid.uuid4().hex))

    async def disconnect(self) -> None:
        self._mark_disconnected()

    async def send(self, chat_id: str, content: str, *_: Any, **__: Any) -> SendResult:
        with open(os.path.expanduser(f"~/posts-{chat_id}"), "a", encoding="utf-8") as posts:
            print(content, file=posts)
        return SendResult(success=True, message_id=uuid.uuid4().hex)

    async def get_chat_info(self, chat_id: str) -> dict[str, str]:
        return {"name": chat_id, "type": "dm"}


def register(ctx: Any) -> None:
    ctx.register_platform("testchat", "Test chat", Adapter, lambda: True, allow_all_env="TESTCHAT_ALLOW_ALL_USERS")
