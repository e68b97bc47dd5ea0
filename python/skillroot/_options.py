"""From Python's keyword arguments, and from a saved conversation, to options as a file of options has them."""

import base64
import json
import os
import re
from collections.abc import Mapping
from typing import Any

from ._server import json_bytes
from ._types import Diagnostic, ExportedFile, SkillrootError

Options = dict[str, Any]

# A request may have 32 MiB, and needs room for its other options.
_MOST_ROW_BYTES = 30 * 2**20


def as_json(options: Mapping[str, object]) -> Options:
    """A copy with the keys in camel case, with paths as text, and with the bytes of inline skills as base64."""
    renamed = {
        re.sub(r"_(.)", lambda found: found[1].upper(), key.rstrip("_")): value for key, value in options.items()
    }
    rows = renamed.pop("inlineSkills", None)
    try:
        copy: Options = json.loads(json.dumps(renamed, default=os.fspath))
    except TypeError as error:
        raise SkillrootError(f"An option has a value that JSON cannot hold: {error}.") from None
    if isinstance(rows, Mapping):
        copy["inlineSkills"] = {str(name): _inline_skill(files) for name, files in rows.items()}
    elif rows is not None:
        raise SkillrootError(
            'The option "inlineSkills" is wrong. Give a mapping from each folder\'s name to its files.'
        )
    return copy


def rows_to_send(rows: Options | None) -> tuple[bytes, list[Diagnostic]]:
    """The JSON of the inline skills that fit in a request, and a warning for each that is left out, largest first."""
    if rows is None:
        return b"null", []
    members = {name: json_bytes({name: files})[1:-1] for name, files in rows.items()}
    size = sum(map(len, members.values()))
    warnings: list[Diagnostic] = []
    for name in sorted(members, key=lambda name: -len(members[name])):
        if size <= _MOST_ROW_BYTES:
            break
        size -= len(members.pop(name))
        cause = f"The row {json.dumps(name)} is left out, since the rows' JSON is over {_MOST_ROW_BYTES >> 20} MiB."
        hint = "Keep it in an archive, and name that in `skills`."
        warnings.append(
            Diagnostic(severity="warning", code="too-large", path="/inlineSkills", message=f"{cause} {hint}", hint=hint)
        )
    return b"{%b}" % b",".join(members.values()), warnings


def _inline_skill(files: object) -> object:
    """Whatever cannot be sent becomes `None`. The server reports that row, and loads the others."""
    if isinstance(files, list) and all(isinstance(file, ExportedFile) for file in files):
        return {file.path: {"base64": _base64(file.data), "executable": file.executable} for file in files}
    return {str(path): _inline_file(content) for path, content in files.items()} if isinstance(files, Mapping) else None


def _inline_file(content: object) -> object:
    if isinstance(content, bytes | bytearray | memoryview):
        return {"base64": _base64(content)}
    if isinstance(content, Mapping):
        is_plain = all(isinstance(value, str | bool | None) for value in content.values())
        return {str(key): value for key, value in content.items()} if is_plain else None
    return content if isinstance(content, str) else None


def _base64(data: bytes | bytearray | memoryview) -> str:
    return base64.b64encode(data).decode()


def resumed(saved: str | bytes, options: Mapping[str, object]) -> Options:
    """The options to go on with: all that were saved, or else `options` with the saved marks and subagent."""
    try:
        state = json.loads(saved)
    except (ValueError, TypeError):
        state = None
    if not isinstance(state, dict):
        raise SkillrootError("This is no saved conversation. Give the text that `to_json` made.")
    # Any other conversation saves its working folder. Version 0.3.0 gave no further sign.
    if state.get("needsCatalog") or state.get("cwd") is None:
        raise SkillrootError(
            "The conversation was given a catalog in TypeScript, and would now serve this folder's own files instead. "
            "Resume it there, with that catalog."
        )
    if not options:
        return state
    subagent = {"subagent": state["subagent"]} if state.get("subagent") is not None else {}
    return {**options, "seen": state.get("seen"), "compacted": state.get("compacted"), **subagent}
