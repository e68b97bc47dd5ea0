"""Makes what a user or a model supplies fit to send. None of it may raise, whatever its type or size."""

import json
import os
from collections.abc import Iterable

# In UTF-16 units, as the server counts. No system opens a longer path.
_LONGEST_PATH = 4096


def tool_arguments(arguments: object) -> str:
    """The model's JSON as text. If it cannot be written, the model is told that its arguments are no object."""
    if isinstance(arguments, str):
        return arguments
    if isinstance(arguments, bytes | bytearray):
        return arguments.decode(errors="replace")
    try:
        return json.dumps({} if arguments is None else arguments, ensure_ascii=False, default=os.fspath)
    except (TypeError, ValueError, RecursionError):
        return "null"


def touched_paths(paths: object) -> list[str]:
    """Those that could name a file, each once. No instructions apply to the rest."""
    is_one = isinstance(paths, str | bytes | os.PathLike)
    listed = paths if isinstance(paths, Iterable) and not is_one else [paths]
    texts = (os.fsdecode(path) for path in listed if isinstance(path, str | bytes | os.PathLike))
    return [path for path in dict.fromkeys(texts) if "\0" not in path and 0 < _length_in_utf16(path) <= _LONGEST_PATH]


def _length_in_utf16(text: str) -> int:
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2
