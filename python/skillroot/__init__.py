"""Gives a model an agent's skills, commands and instruction files, for a whole conversation.

All conversations share one `skillroot serve` process, which was installed with this module and starts on first use.
It keeps no state, so each conversation remembers for it what the model has been sent.
"""

from ._conversation import AsyncConversation, Conversation
from ._server import find_binary
from ._types import (
    Context,
    ContextFile,
    Diagnostic,
    ExportedFile,
    File,
    Message,
    Requirements,
    Skill,
    SkillrootError,
    Subagent,
    ToolResult,
    Used,
)

__all__ = [
    "AsyncConversation",
    "Context",
    "ContextFile",
    "Conversation",
    "Diagnostic",
    "ExportedFile",
    "File",
    "Message",
    "Requirements",
    "Skill",
    "SkillrootError",
    "Subagent",
    "ToolResult",
    "Used",
    "find_binary",
]
