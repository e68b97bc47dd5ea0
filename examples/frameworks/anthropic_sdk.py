"""Usage: MODEL=NAME python anthropic_sdk.py 'Deploy to staging'"""

import os
import sys
from typing import cast

from anthropic import Anthropic
from anthropic.types import MessageParam, ToolParam, ToolResultBlockParam
from anthropic.types.tool_result_block_param import Content

from skillroot import Conversation, ToolResult


def tool_result(call_id: str, result: ToolResult) -> ToolResultBlockParam:
    """The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type."""
    parts: list[Content] = [{"type": "text", "text": result.text}]
    file = result.file
    if file and file["mimeType"] in ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"):
        kind = "document" if file["mimeType"] == "application/pdf" else "image"
        source = {"type": "base64", "media_type": file["mimeType"], "data": file["base64"]}
        parts.append(cast(Content, {"type": kind, "source": source}))
    return {"type": "tool_result", "tool_use_id": call_id, "content": parts, "is_error": result.is_error}


model, question = os.environ["MODEL"], sys.argv[1]
client, chat = Anthropic(), Conversation()
messages: list[MessageParam] = [{"role": "user", "content": chat.message(question).text}]

prompt, tools = chat.prompt(), cast(list[ToolParam], chat.tools("anthropic"))
for _ in range(20):
    reply = client.messages.create(model=model, max_tokens=4096, system=prompt, tools=tools, messages=messages)
    results = []
    for block in reply.content:
        if block.type == "text":
            print(block.text)
        elif block.type == "tool_use":
            results.append(tool_result(block.id, chat.call(block.name, block.input)))
    if not results:
        break
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
