"""Usage: MODEL=NAME python openai_agents.py 'Deploy to staging'"""

import asyncio
import os
import sys
from typing import cast

from agents import Agent, FunctionTool, Runner, ToolOutputFileContent, ToolOutputImage, ToolOutputText

from skillroot import AsyncConversation, ToolResult


def content(result: ToolResult) -> list[object]:
    """The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type."""
    parts: list[object] = [ToolOutputText(text=result.text)]
    if file := result.file:
        url = f"data:{file['mimeType']};base64,{file['base64']}"
        if file["mimeType"] in ("image/png", "image/jpeg", "image/gif", "image/webp"):
            parts.append(ToolOutputImage(image_url=url))
        elif file["mimeType"] == "application/pdf":
            parts.append(ToolOutputFileContent(file_data=url, filename="file.pdf"))
    return parts


def tool(chat: AsyncConversation, definition: dict[str, object]) -> FunctionTool:
    name = str(definition["name"])

    async def invoke(_context: object, arguments: str) -> list[object]:
        return content(await chat.call(name, arguments))

    return FunctionTool(name, str(definition["description"]), cast(dict[str, object], definition["parameters"]), invoke)


async def main(model: str, question: str) -> None:
    chat = AsyncConversation()
    agent = Agent("assistant", model=model, instructions=await chat.prompt())
    agent.tools += [tool(chat, definition) for definition in await chat.tools("openai-responses")]
    message = await chat.message(question)
    print((await Runner.run(agent, message.text, max_turns=20)).final_output)


asyncio.run(main(os.environ["MODEL"], sys.argv[1]))
