"""The `skillroot serve` process that all conversations share.

A request changes nothing in the server, so one that is cut short can be sent again to a new process.
"""

import atexit
import io
import itertools
import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, cast

from ._types import SkillrootError

Answer = dict[str, Any]


def json_bytes(value: object) -> bytes:
    # A lone surrogate becomes the very escape that JSON has for it.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


class Request(NamedTuple):
    command: str
    arguments: list[str]
    options: dict[str, object]
    # They can be megabytes, so a conversation writes their JSON once.
    inline_skills: bytes

    def line(self, request_id: int) -> bytes:
        request = {"id": request_id, "command": self.command, "arguments": self.arguments, "options": self.options}
        written = json_bytes(request)
        return b"".join([written.removesuffix(b"}}"), b', "inlineSkills": ', self.inline_skills, b"}}\n"])


class _Surroundings(NamedTuple):
    """What a process takes from its parent when it starts. Once that changes, its answers may be out of date."""

    environment: dict[str, str]
    user: int | None

    @classmethod
    def now(cls) -> "_Surroundings":
        environment = os.environ.copy()
        # The server starts in a folder of its own, so that it never holds one that the host may want to remove.
        if options := environment.get("SKILLROOT_OPTIONS"):
            environment["SKILLROOT_OPTIONS"] = os.path.abspath(os.path.expanduser(options))
        return cls(environment, os.geteuid() if hasattr(os, "geteuid") else None)


class _Process:
    """It ends when its stdin closes, and so with its parent, however that ends."""

    def __init__(self, surroundings: _Surroundings) -> None:
        self._surroundings = surroundings
        binary, pipe = find_binary(), subprocess.PIPE
        try:
            # With no buffer, a forked child has nothing half written to flush when it closes the pipes.
            self._child = subprocess.Popen(
                [binary, "serve"],
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=Path(binary).anchor,
                env=surroundings.environment,
            )
        except OSError as error:
            raise SkillrootError(f"skillroot could not be started: {error}") from error
        pipes = [self._child.stdin, self._child.stdout, self._child.stderr]
        self._stdin, self._stdout, self._stderr = cast("list[io.FileIO]", pipes)
        self._answers = io.BufferedReader(self._stdout, 2**16)

    def can_answer_in(self, surroundings: _Surroundings) -> bool:
        return surroundings == self._surroundings and self._child.poll() is None

    def exchange(self, line: bytes, timeout: float | None) -> bytes | None:
        """The answer's line, or `None` if the process has died."""
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self._child.kill()

        # Windows cannot wait on a pipe with a time limit, so a timer ends the process, and with it the wait.
        timer = threading.Timer(threading.TIMEOUT_MAX if timeout is None else timeout, give_up)
        timer.daemon = True
        timer.start()
        try:
            unsent = memoryview(line)
            while unsent:
                unsent = unsent[self._stdin.write(unsent) :]
            answer = self._answers.readline()
        except OSError:
            answer = b""
        finally:
            timer.cancel()
        if answer.endswith(b"\n"):
            return answer
        if is_late.is_set():
            raise SkillrootError(f"skillroot gave no answer in {timeout} seconds. Raise `timeout` if it needs longer.")
        return None

    def stop(self) -> str:
        """Ends the process, and tells how it ended."""
        self._child.kill()
        status, complaint = self._child.wait(), self._stderr.readall()
        self.let_go()
        return f"skillroot stopped with status {status}. {complaint.decode(errors='replace')}".strip()

    def let_go(self) -> None:
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()
        # In a forked child this finds that the process is another's, and nothing warns of it later.
        self._child.poll()


class Server:
    """Sends one request at a time, from any thread."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._ids = itertools.count(1)
        self._reset()

    def _reset(self) -> None:
        self._turn = threading.Lock()
        # A fork waits for this, or it would inherit pipes that it knows nothing of.
        self._starting = threading.Lock()
        # Asynchronous callers queue for a thread of their own, and leave the loop's default threads to the host.
        self.worker = ThreadPoolExecutor(1, "skillroot")

    def ask(self, request: Request, timeout: float | None) -> Answer:
        """`timeout` counts from when it is this request's turn."""
        request_id = next(self._ids)
        line = request.line(request_id)
        with self._turn:
            for _ in range(2):
                try:
                    if reply := self._running().exchange(line, timeout):
                        return _answer_in(reply, request_id)
                except BaseException:
                    # After a KeyboardInterrupt, the answer that is still to come would reach the next caller.
                    self._stop()
                    raise
                ending = self._stop()
        raise SkillrootError(ending)

    def _running(self) -> _Process:
        surroundings = _Surroundings.now()
        if self._process is None or not self._process.can_answer_in(surroundings):
            self._stop()
            with self._starting:
                self._process = _Process(surroundings)
        return self._process

    def _stop(self) -> str:
        with self._starting:
            process, self._process = self._process, None
            return process.stop() if process else ""

    def follow_this_process(self) -> None:
        """Ends the server at exit, and gives a forked child one of its own."""
        atexit.register(self._stop_if_idle)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=lambda: self._starting.acquire(),
                after_in_parent=lambda: self._starting.release(),
                after_in_child=self._forget,
            )

    def _stop_if_idle(self) -> None:
        """A daemon thread may still be waiting for an answer. The server then ends as its stdin closes."""
        if self._turn.acquire(blocking=False):
            self._stop()
            self._turn.release()

    def _forget(self) -> None:
        if self._process:
            self._process.let_go()
        self._process = None
        self._reset()


def _answer_in(reply: bytes, request_id: int) -> Answer:
    try:
        answer: Answer = json.loads(reply)
        # The server cannot tell the id of a request that is too large to read.
        if answer["id"] in (request_id, None):
            return answer
    except (ValueError, KeyError, TypeError):
        pass
    raise SkillrootError(f"skillroot printed something other than the answer: {reply[:200]!r}")


def find_binary() -> str:
    """The path of the command that was installed with this module, whether or not it is on `PATH`."""
    command = Path("Scripts/skillroot.exe" if os.name == "nt" else "bin/skillroot")
    # The commands lie beside the packages after `pip install --target`, and otherwise up to three folders above.
    for prefix in Path(__file__).absolute().parents[1:5]:
        for candidate in (prefix / command, prefix / "bin" / command.name):
            if candidate.is_file():
                return str(candidate)
    raise SkillrootError("The skillroot command is not installed beside this module. Install the wheel again.")


SERVER = Server()
SERVER.follow_this_process()
