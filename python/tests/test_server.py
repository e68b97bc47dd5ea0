"""Tests of the process that conversations share."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from support import ProjectTest

from skillroot import AsyncConversation, SkillrootError
from skillroot._server import SERVER

posix_only = unittest.skipIf(os.name == "nt", "Windows has neither fork nor these signals")

# It keeps a second copy of the server's stdout open, which reaches its end only when the server does.
PARENT = """
import os, signal, sys, time
from skillroot import Conversation
from skillroot._server import SERVER

Conversation(scope=[]).prompt()
output = os.dup(SERVER._process._stdout.fileno())
if os.fork() == 0:
    signal.alarm(30)
    os.read(output, 1)
    print("the server has ended", flush=True)
    os._exit(0)
os.kill(os.getpid(), signal.SIGKILL)
"""


def server_pid() -> int:
    assert SERVER._process
    return SERVER._process._child.pid


class ServerTest(ProjectTest):
    def brew(self, what: object) -> None:
        self.assertIn(f"Brew {what}.", self.start().call("load_skill", {"name": "tea", "arguments": str(what)}).text)

    def freeze(self) -> int:
        """Stops the server where it is, so that the next request waits."""
        self.chat.prompt()
        os.kill(server_pid(), signal.SIGSTOP)
        return server_pid()

    def test_conversations_share_one_process_that_sees_edits(self) -> None:
        self.chat.prompt()
        first = server_pid()
        self.write(".claude/skills/tea/SKILL.md", "---\ndescription: Pours tea.\n---\n")
        self.assertIn("Pours tea.", self.start().prompt())
        self.assertEqual(server_pid(), first)

    @posix_only
    def test_a_kill_in_the_middle_of_a_conversation_loses_nothing(self) -> None:
        self.chat.call("load_skill", {"name": "tea", "arguments": "green"})
        self.chat.touched("api/a.py")
        os.kill(server_pid(), signal.SIGKILL)
        self.assertEqual(self.chat.touched("api/b.py").text, "")

        # This time it dies while a request waits for its answer.
        frozen = self.freeze()
        threading.Timer(0.2, os.kill, [frozen, signal.SIGKILL]).start()
        self.assertIn("Brew green.", self.chat.compacted())
        self.assertNotEqual(server_pid(), frozen)

    @posix_only
    def test_a_process_that_never_answers_is_ended(self) -> None:
        for message in ["short", "more than a pipe holds " * 100_000]:
            self.freeze()
            with self.assertRaisesRegex(SkillrootError, "no answer in 0.2 seconds"):
                self.start(timeout=0.2).message(message)
            self.brew("again")

    @posix_only
    def test_an_interrupted_call_leaves_no_answer_for_the_next(self) -> None:
        frozen = self.freeze()
        previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGALRM, previous)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with self.assertRaises(KeyboardInterrupt):
            self.brew("first")
        with self.assertRaises(ProcessLookupError):
            os.kill(frozen, signal.SIGCONT)
        self.brew("second")

    def test_a_process_that_cannot_start_says_why(self) -> None:
        broken = mock.patch.dict(os.environ, BUN_OPTIONS=f"--cwd={self.project.as_posix()}")
        with broken, self.assertRaisesRegex(SkillrootError, "status 2.*BUN_OPTIONS"):
            self.chat.prompt()

    def test_a_change_of_environment_is_followed(self) -> None:
        self.assertIn("Makes tea.", self.chat.prompt())
        file = self.write("options.json", json.dumps({"exclude": ["tea"]}))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.project)
        with mock.patch.dict(os.environ, SKILLROOT_OPTIONS="options.json"):
            self.assertNotIn("Makes tea.", self.chat.prompt())
            file.write_text("{}")
            self.assertIn("Makes tea.", self.chat.prompt())

    def test_each_thread_gets_its_own_answers(self) -> None:
        with ThreadPoolExecutor(20) as threads:
            list(threads.map(self.brew, range(400)))

    @posix_only
    def test_a_forked_child_has_its_own_process(self) -> None:
        frozen = self.freeze()
        # Another thread is in the middle of a request when the fork comes.
        with ThreadPoolExecutor() as threads, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            waiting = threads.submit(self.brew, "parent")
            while not SERVER._turn.locked():
                pass
            if (child := os.fork()) == 0:
                signal.alarm(30)
                try:
                    self.brew("child")
                    asyncio.run(AsyncConversation(**self.options).prompt())
                    os._exit(0)
                finally:
                    os._exit(1)
            status = os.waitpid(child, 0)[1]
            os.kill(frozen, signal.SIGCONT)
            waiting.result()
        self.assertEqual((status, server_pid()), (0, frozen))

    @posix_only
    def test_the_process_ends_with_its_parent_though_a_forked_child_lives(self) -> None:
        done = subprocess.run([sys.executable, "-c", PARENT], capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (-signal.SIGKILL, "the server has ended\n"))

    @posix_only
    def test_the_module_hands_over_its_process(self) -> None:
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [sys.executable, "-m", "skillroot", "serve"], stdin=pipe, stdout=pipe, bufsize=0
        ) as child:
            assert child.stdin and child.stdout
            child.stdin.write(b"{}\n")
            child.stdout.readline()
            child.terminate()
            child.wait()
            with self.assertRaises(BrokenPipeError):
                child.stdin.write(b"{}\n")

    @posix_only
    def test_the_loop_runs_while_a_call_waits_and_a_cancelled_call_marks_nothing(self) -> None:
        async def converse() -> str:
            chat, frozen = AsyncConversation(**self.options), self.freeze()
            with self.assertRaises(asyncio.TimeoutError):
                await asyncio.wait_for(chat.touched("api/a.py"), 0.2)
            os.kill(frozen, signal.SIGCONT)
            return (await chat.touched("api/a.py")).text

        self.assertIn("stable", asyncio.run(converse()))

    def test_two_hundred_conversations_at_once_get_their_own_answers(self) -> None:
        async def converse(number: int) -> None:
            rows = {"own": {"SKILL.md": f"---\ndescription: Private.\n---\nTenant {number}, $ARGUMENTS."}}
            chat = AsyncConversation(**self.options, inline_skills=rows)
            for turn in range(3):
                self.assertIn(f"Tenant {number}, turn {turn}.", (await chat.message(f"/own turn {turn}")).text)

        async def all_at_once() -> None:
            await asyncio.gather(*map(converse, range(200)))

        asyncio.run(all_at_once())


if __name__ == "__main__":
    unittest.main()
