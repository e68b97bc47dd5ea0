"""Usage: MODEL=NAME python langchain_agent.py 'Deploy to staging'"""

import os
import sys
from typing import cast

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool, ToolException
from langchain_openai import ChatOpenAI

from skillroot import Conversation, ToolResult


def content(result: ToolResult) -> str | list[dict[str, object]]:
    """The text, with the file if it is a picture or a PDF. Providers refuse a whole request for any other type."""
    if result.is_error:
        raise ToolException(result.text)
    file = result.file
    if not file or file["mimeType"] not in ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"):
        return result.text
    part = {"type": "image", "mime_type": file["mimeType"], "base64": file["base64"]}
    if file["mimeType"] == "application/pdf":
        part |= {"type": "file", "filename": "file.pdf"}
    return [{"type": "text", "text": result.text}, {**part}]


def tool(definition: dict[str, object]) -> StructuredTool:
    name = str(definition["name"])
    return StructuredTool(
        name=name,
        description=str(definition["description"]),
        args_schema=cast(dict[str, object], definition["inputSchema"]),
        func=lambda **arguments: content(chat.call(name, arguments)),
        handle_tool_error=True,
    )


model, question = ChatOpenAI(model=os.environ["MODEL"], use_responses_api=True), sys.argv[1]
chat = Conversation()

agent = create_agent(model, [tool(definition) for definition in chat.tools()], system_prompt=chat.prompt())
state = agent.invoke({"messages": [{"role": "user", "content": chat.message(question).text}]})
print(state["messages"][-1].text)
