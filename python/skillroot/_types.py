"""What a conversation gives. The dictionaries are the command's JSON, which `share/skillroot/schemas` describes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypedDict


class _Diagnostic(TypedDict):
    code: str
    severity: Literal["error", "warning", "info"]
    message: str
    hint: str
    path: str


class Diagnostic(_Diagnostic, total=False):
    line: int
    subject: str


class SkillrootError(Exception):
    """A request that cannot be met, such as one with an unknown option. A model's mistake never raises this."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class File(TypedDict):
    """A bundled file that is not text."""

    uri: str
    mimeType: str
    base64: str


class Used(TypedDict):
    """A skill or command that was invoked or loaded, with what it asks of the host."""

    kind: Literal["skill", "template"]
    name: str
    allowedTools: list[str]
    disallowedTools: list[str]
    model: str | None
    fork: bool
    agent: str | None


class ContextFile(TypedDict):
    path: str
    content: str


class _Requirements(TypedDict):
    os: list[str]
    programs: list[str]
    variables: list[str]


class Requirements(_Requirements, total=False):
    anyPrograms: list[str]


class _Found(TypedDict):
    name: str
    description: str
    path: str
    scope: str


class _Skill(_Found):
    dir: str
    parent: str | None
    children: list[str]
    version: str | None
    license: str | None
    language: str | None
    authors: list[str]
    compatibility: object
    modelRouting: object
    triggers: object
    tags: list[str]
    category: str | None
    allowedTools: list[str]
    disableModelInvocation: bool
    enabled: bool
    frontmatter: dict[str, object]


class Skill(_Skill, total=False):
    requires: Requirements
    disallowedTools: list[str]
    model: str
    fork: bool
    agent: str
    alias: str
    pluginRoot: str
    pluginData: str


class _Subagent(_Found):
    tools: list[str] | None
    model: str | None
    skills: list[str]


class Subagent(_Subagent, total=False):
    disallowedTools: list[str]
    sandbox: Literal["read-only", "workspace-write", "danger-full-access"]
    omitsInstructions: bool
    pluginRoot: str
    pluginData: str


@dataclass(frozen=True)
class ToolResult:
    """Hand `text` to the model, also when `is_error` is true: it then says how to correct the call."""

    text: str
    is_error: bool
    file: File | None
    diagnostics: list[Diagnostic]
    delivered: list[str] = field(default_factory=list)
    used: list[Used] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    data: dict[str, object] | None = None
    page: int | None = None
    pages: int | None = None


@dataclass(frozen=True)
class Message:
    """`text` is the user's message as the model should get it, and `used` is what the user invoked.

    `pending` has the shell commands that the text asks for, and that were not run.
    """

    text: str
    used: list[Used]
    diagnostics: list[Diagnostic]
    delivered: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Context:
    """`text` has the instructions and skills that have just come to apply. It is empty if none has."""

    text: str
    context_files: list[ContextFile]
    skills: list[str]
    diagnostics: list[Diagnostic]
    delivered: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ExportedFile:
    """One of a skill's files. `path` starts at the skill's folder, and has forward slashes."""

    path: str
    data: bytes
    executable: bool
