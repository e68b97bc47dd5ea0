"""All that a conversation does, written once for both kinds.

A method here is a generator. It yields each thing that takes time, and is sent the result: the answer to a `Request`,
or the output of a `ShellCommand`. `Conversation` waits for those, and `AsyncConversation` awaits them.
"""

import base64
import json
import logging
import os
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar, cast

from ._marks import Marks
from ._options import Options, as_json, resumed, rows_to_send
from ._server import Answer, Request
from ._supplied import tool_arguments, touched_paths
from ._types import Context, Diagnostic, ExportedFile, Message, Skill, SkillrootError, Subagent, ToolResult


class ShellCommand(NamedTuple):
    text: str


Result = TypeVar("Result")
Steps = Generator[Request | ShellCommand, Any, Result]
Self = TypeVar("Self", bound="BaseConversation")
Path = str | os.PathLike[str]
# What each command gave when it was last asked for. One that was declined has `None`.
Outputs = dict[str, str | None]

DEFAULT_TIMEOUT = 60.0
# These take what a user or a model supplies, which must not raise even under `strict`.
_NEVER_STRICT = ("call", "expand", "context")

_log = logging.getLogger("skillroot")


class BaseConversation:
    def __init__(self, run: Callable[[str], object] | None, timeout: float | None, options: Options) -> None:
        self._run, self._timeout = run, timeout
        self._options = as_json(options)
        self._options["cwd"] = os.path.abspath(os.path.expanduser(str(self._options.get("cwd") or ".")))
        self._rows = rows_to_send(self._options.get("inlineSkills"))
        self._marks = Marks(self._options.pop("seen", None) or [], self._options.pop("compacted", None) or [])
        self._logged: set[tuple[str, str]] = set()
        # The prompt's commands run once, so that it stays the same from turn to turn.
        self._ran_for_prompt: Outputs = {}
        # A skill's later pages must have the outputs that its first had.
        self._ran_for_pages: dict[str, Outputs] = {}

    @classmethod
    def from_json(cls: type[Self], saved: str | bytes, /, **options: object) -> Self:
        """Resumes a conversation that `to_json` saved.

        Given options, it goes on under those alone, and takes only the marks and the subagent from what was saved.
        `run` and `timeout` are never saved, and giving just those keeps the saved options.
        """
        unsaved = {key: options.pop(key) for key in ("run", "timeout") if key in options}
        return cast("Callable[..., Self]", cls)(**resumed(saved, options), **unsaved)

    def to_json(self) -> str:
        """Saves the options and the record of what was sent. The result is also a valid `--options` file."""
        return json.dumps(self._state())

    def subagent(self: Self, name: str) -> Self:
        """A new conversation with the same options, whose prompt is that subagent's."""
        options = {**self._options, "subagent": name}
        return cast("Callable[..., Self]", type(self))(run=self._run, timeout=self._timeout, **options)

    def _prompt(self, /, **options: object) -> Steps[str]:
        """The system prompt. Options given here, such as `query`, hold for this call alone."""
        answer = yield from self._ask_and_run("prompt", [], as_json(options), self._ran_for_prompt)
        return cast("str", answer["prompt"])

    def _tools(
        self, format: Literal["mcp", "openai", "openai-responses", "anthropic"] = "mcp"
    ) -> Steps[list[dict[str, object]]]:
        """The definitions of the tools that `call` runs, in the form that the provider takes."""
        answer = yield from self._ask("tools", [], {"format": format, "inlineSkills": None})
        return cast("list[dict[str, object]]", answer["tools"])

    def _call(
        self, name: str, arguments: object = None, *, outputs: Mapping[str, str] | None = None
    ) -> Steps[ToolResult]:
        """Runs a tool for the model. `arguments` is the model's JSON, as text or parsed."""
        sent, more = [str(name), tool_arguments(arguments)], {"outputs": outputs}
        try:
            answer = yield from self._ask("call", sent, more)
            if self._run and answer["pending"]:
                skill = answer["used"][0]["name"]
                ran = {} if answer.get("page") == 1 else self._ran_for_pages.get(skill, {})
                yield from self._run_pending(answer, ran)
                self._ran_for_pages[skill] = ran
                answer = yield from self._ask("call", sent, more, ran)
            answer = yield from self._record(answer)
        except _TooLargeError as error:
            return ToolResult("The call is too large. Make it again with less.", True, None, self._warn_of(error))
        optional = {
            key: answer[key] for key in ("delivered", "used", "pending", "data", "page", "pages") if key in answer
        }
        return ToolResult(answer["text"], answer["isError"], answer.get("file"), answer["diagnostics"], **optional)

    def _message(self, text: str, *, outputs: Mapping[str, str] | None = None) -> Steps[Message]:
        """Takes whatever the user typed, and fills in the commands and skills that it invokes."""
        try:
            answer = yield from self._ask_and_run("expand", [], {"message": text, "outputs": outputs}, {})
            answer = yield from self._record(answer)
        except _TooLargeError as error:
            return Message(text, [], self._warn_of(error))
        return Message(answer["text"], answer["used"], answer["diagnostics"], answer["delivered"], answer["pending"])

    def _touched(self, paths: Path | Iterable[Path]) -> Steps[Context]:
        """What to add to a tool's result when the model has read or changed these files."""
        if not (listed := touched_paths(paths)):
            return Context("", [], [], [])
        try:
            answer = yield from self._ask("context", listed)
            answer = yield from self._record(answer)
        except _TooLargeError as error:
            return Context("", [], [], self._warn_of(error))
        return Context(
            answer["text"], answer["contextFiles"], answer["skills"], answer["diagnostics"], answer["delivered"]
        )

    def _compacted(self) -> Steps[str]:
        """Call this when the history has been summarised. It gives a new system prompt, and runs no command.

        That prompt holds the skills and commands that were used last.
        """
        self._marks.compact()
        answer = yield from self._ask("prompt", [], {}, self._ran_for_prompt)
        return cast("str", answer["prompt"])

    def _skills(self) -> Steps[list[Skill]]:
        """The active skills. One that needs a system, a program or a variable says so in `requires`."""
        answer = yield from self._ask("list", [])
        return cast("list[Skill]", answer["skills"])

    def _files(self, name: str) -> Steps[list[ExportedFile]]:
        """A skill's own file and its bundled files, to put into the model's sandbox."""
        answer = yield from self._ask("export", [name])
        files = answer["skills"][0]["files"]
        return [ExportedFile(file["path"], base64.b64decode(file["base64"]), file["executable"]) for file in files]

    def _subagents(self) -> Steps[list[Subagent]]:
        """The subagents that the set-up defines."""
        # The skills would be nearly all of the answer.
        answer = yield from self._ask("list", [], {"include": []})
        return cast("list[Subagent]", answer["subagents"])

    def _state(self) -> Options:
        return {**self._options, **self._marks.as_options()}

    def _ask(
        self, command: str, arguments: list[str], more: Options | None = None, ran: Outputs | None = None
    ) -> Steps[Answer]:
        more = more or {}
        outputs = {shell: output for shell, output in list((ran or {}).items()) if output is not None}
        outputs |= {**(self._options.get("outputs") or {}), **(more.get("outputs") or {})}
        options = {**self._state(), **more, "outputs": outputs or None, "conversation": True}
        rows = options.pop("inlineSkills", None)
        if command in _NEVER_STRICT:
            options["strict"] = False
        inline_skills, left_out = rows_to_send(rows) if "inlineSkills" in more else self._rows
        self._log(left_out)
        return (yield from self._send(Request(command, arguments, options, inline_skills)))

    def _send(self, request: Request) -> Steps[Answer]:
        """The answer keeps its `request`, so that it can be asked for again."""
        answer: Answer = yield request
        diagnostics: list[Diagnostic] = answer["diagnostics"]
        if answer["status"] != 0:
            fault = [found for found in diagnostics if found["severity"] != "info"][-1]
            is_too_large = fault["code"] == "too-large" and fault["severity"] == "error"
            raise (_TooLargeError if is_too_large else SkillrootError)(fault["message"], diagnostics)
        self._log(diagnostics)
        return {**answer, "request": request}

    def _ask_and_run(self, command: str, arguments: list[str], more: Options, ran: Outputs) -> Steps[Answer]:
        """Asks once more if the answer waits for the output of commands that `run` has not been asked for yet."""
        answer = yield from self._ask(command, arguments, more, ran)
        if not self._run or all(pending in ran for pending in answer["pending"]):
            return answer
        yield from self._run_pending(answer, ran)
        return (yield from self._ask(command, arguments, more, ran))

    def _run_pending(self, answer: Answer, ran: Outputs) -> Steps[None]:
        """One after another, since a command may need what an earlier one did."""
        for command in answer["pending"]:
            if command not in ran:
                output = yield ShellCommand(command)
                if not isinstance(output, str | None):
                    hint = "Return a str, or None to decline. Only an AsyncConversation awaits it."
                    raise SkillrootError(f"`run` gave a {type(output).__name__} for {command!r}. {hint}")
                ran[command] = output

    def _output_of(self, command: ShellCommand) -> object:
        return self._run(command.text) if self._run else None

    def _record(self, answer: Answer) -> Steps[Answer]:
        """Marks an answer as sent. If a call at the same time has sent some of it, a new answer takes its place."""
        request = answer["request"]
        while not self._marks.add(answer["delivered"], request.options["seen"]):
            request = request._replace(options={**request.options, **self._marks.as_options()})
            answer = yield from self._send(request)
        return answer

    def _warn_of(self, error: SkillrootError) -> list[Diagnostic]:
        self._log(error.diagnostics)
        return error.diagnostics

    def _log(self, diagnostics: list[Diagnostic]) -> None:
        for found in diagnostics:
            warning = (found["path"], found["message"])
            if found["severity"] != "info" and warning not in self._logged:
                self._logged.add(warning)
                _log.warning("%r: %s", *warning)


class _TooLargeError(SkillrootError):
    """A user or a model can cause this one, so the methods that take their input do not raise it."""
