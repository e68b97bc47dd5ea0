"""Usage: MODEL=NAME python openai_responses.py 'Deploy to staging'"""

import os
import sys
from typing import cast

from openai import OpenAI
from openai.types.responses import ResponseFunctionCallOutputItemListParam, ResponseInputParam, ToolParam

from skillroot import Conversation, ToolResult


def content(result: ToolResult) -> ResponseFunctionCallOutputItemListParam:
    """The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type."""
    parts: ResponseFunctionCallOutputItemListParam = [{"type": "input_text", "text": result.text}]
    if file := result.file:
        url = f"data:{file['mimeType']};base64,{file['base64']}"
        if file["mimeType"] in ("image/png", "image/jpeg", "image/gif", "image/webp"):
            parts.append({"type": "input_image", "image_url": url})
        elif file["mimeType"] == "application/pdf":
            parts.append({"type": "input_file", "file_data": url, "filename": "file.pdf"})
    return parts


model, question = os.environ["MODEL"], sys.argv[1]
client, chat = OpenAI(), Conversation()
items: ResponseInputParam = [{"role": "user", "content": chat.message(question).text}]

prompt, tools = chat.prompt(), cast(list[ToolParam], chat.tools("openai-responses"))
for _ in range(20):
    reply = client.responses.create(model=model, instructions=prompt, tools=tools, input=items)
    items += cast(ResponseInputParam, reply.output)
    calls = [item for item in reply.output if item.type == "function_call"]
    for call in calls:
        output = content(chat.call(call.name, call.arguments))
        items.append({"type": "function_call_output", "call_id": call.call_id, "output": output})
    if reply.output_text:
        print(reply.output_text)
    if not calls:
        break
