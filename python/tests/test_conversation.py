"""Tests of the installed module. `deno task prove-wheel` runs them."""

import asyncio
import json
import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import ProjectTest

from skillroot import AsyncConversation, Conversation, SkillrootError

ASKING = "---\ndescription: Reports.\n---\nStatus: !`git status`\nLog: !`git log`\n"


def row(body: str) -> dict[object, object]:
    return {"SKILL.md": f"---\ndescription: Of a tenant.\n---\n{body}"}


class ConversationTest(ProjectTest):
    def test_nothing_is_sent_twice_until_a_compaction(self) -> None:
        self.assertIn("stable", self.chat.touched(Path("api/a.py")).text)
        self.assertEqual(self.chat.touched(["api/b.py"]).text, "")
        self.chat.compacted()
        self.assertIn("stable", self.chat.touched("api/b.py").text)
        self.assertEqual(self.chat.touched([]).text, "")

    def test_a_saved_conversation_goes_on_where_it_was(self) -> None:
        self.chat.call("load_skill", {"name": "tea"})
        self.assertIn("Brew", self.chat.compacted())
        self.chat.touched("api/a.py")
        resumed = Conversation.from_json(self.chat.to_json())
        self.assertIn("Brew", resumed.prompt())
        self.assertEqual(resumed.touched("api/a.py").text, "")

    def test_a_subagents_tools_have_their_folders_filled_in(self) -> None:
        tools = "tools: Bash(${CLAUDE_PROJECT_DIR}/taste)"
        self.write(".claude/agents/taster.md", f"---\nname: taster\ndescription: Tastes.\n{tools}\n---\nYou taste.")
        [taster] = self.chat.subagents()
        self.assertRegex(str(taster["tools"]), r"Bash\(/.+/taste\)")

    def test_todays_options_replace_all_but_the_marks_and_the_subagent(self) -> None:
        self.write(".claude/agents/taster.md", "---\nname: taster\ndescription: Tastes.\n---\nYou taste.")
        self.assertEqual([found["name"] for found in self.chat.subagents()], ["taster"])
        helper = self.start(append_system_prompt="The old plan.").subagent("taster")
        helper.touched("api/a.py")
        helper.call("load_skill", {"name": "tea"})
        resumed = Conversation.from_json(helper.to_json(), **self.options, exclude=["tea"])
        self.assertEqual(resumed.touched("api/a.py").text, "")
        self.assertRegex(resumed.compacted(), "^You taste")
        self.assertNotRegex(resumed.prompt(), "old plan|Brew|Makes tea")

    def test_a_subagent_may_go_without_instruction_files(self) -> None:
        self.write(".claude/agents/bare.md", "---\nname: bare\ndescription: Bare.\nomitClaudeMd: true\n---\nYou look.")
        self.assertEqual(self.chat.subagent("bare").touched("api/a.py").text, "")

    def test_run_alone_keeps_the_saved_options(self) -> None:
        resumed = Conversation.from_json(self.start(exclude=["tea"]).to_json(), run=str, timeout=30)
        self.assertIn(str(self.project), resumed.prompt())
        self.assertEqual(resumed.skills(), [])

    def test_what_version_0_3_saved_still_opens(self) -> None:
        saved = {"cwd": str(self.project), "as": "claude", "seen": ["bG9hZGVkAHRlYQ"], "compacted": []}
        self.assertIn("Brew", Conversation.from_json(json.dumps(saved)).compacted())

    def test_a_conversation_that_had_a_catalog_is_refused(self) -> None:
        for saved in [{"needsCatalog": True, "cwd": "/"}, {"seen": []}, {}]:
            for options in [{}, self.options]:
                with self.assertRaisesRegex(SkillrootError, "given a catalog"):
                    Conversation.from_json(json.dumps(saved), **options)
        with self.assertRaisesRegex(SkillrootError, "no saved conversation"):
            Conversation.from_json("[")

    def test_the_working_folder_is_fixed_at_the_start(self) -> None:
        before = Path.cwd()
        os.chdir(self.project)
        chat = Conversation(as_="claude", scope=["project"])
        os.chdir(before)
        self.assertIn("Makes tea.", chat.prompt())

    def test_arguments_reach_the_skill_unchanged(self) -> None:
        for words in ["-- thé 茶 🍵", '"quoted" \\ back', "long " * 50_000]:
            arguments = {"name": "tea", "arguments": words.strip()}
            for sent in [arguments, json.dumps(arguments, ensure_ascii=False)]:
                text = self.start(max_tokens=100_000).call("load_skill", sent).text
                self.assertIn(f"Brew {words.strip()}.", text)

    def test_a_mistake_of_the_model_is_an_answer(self) -> None:
        mistakes = [("load_skill", text) for text in ['{"name":', "-", "", "\0", '{"name": "\ud800"}', "[" * 300_000]]
        for name, arguments in [*mistakes, ("--help", "{}"), ("-", "{}"), ("", "{}"), ("a\0" * 99_000, "{}")]:
            with self.subTest(name=name[:20], arguments=arguments[:20]):
                result = self.chat.call(name, arguments)
                self.assertTrue(result.is_error and result.text)

    def test_any_message_is_taken(self) -> None:
        for typed in ["", "--help", "a\0b", "thé\r\n", "word " * 100_000]:
            self.assertEqual(self.chat.message(typed).text, typed)
        self.assertEqual([used["name"] for used in self.chat.message("/tea green").used], ["tea"])

    def test_nothing_that_a_user_or_a_model_supplies_raises(self) -> None:
        russian, huge = "\u0447\u0430\u0439 " * 230_000, "x" * 2**25
        self.assertEqual(self.chat.message(russian).text, russian)
        self.assertEqual(self.chat.message("a\ud800").text, "a\ufffd")
        self.assertFalse(self.chat.call("search_skills", {"query": russian}).is_error)
        with self.assertLogs("skillroot") as logs:
            self.assertTrue(self.chat.message(huge).text == huge)
            self.assertTrue(self.chat.call("load_skill", {"name": huge}).is_error)
            self.assertEqual(self.chat.touched(f"{number}{'x' * 4000}" for number in range(9000)).text, "")
        self.assertIn("larger than the limit", logs.output[0])

        nested: list[object] = []
        for _ in range(100_000):
            nested = [nested]
        for arguments in [None, nested, {"name": float("nan")}, {"name": {1}}, b"\xff"]:
            self.assertTrue(self.chat.call("load_skill", arguments).is_error)

    def test_a_path_that_names_no_file_costs_only_itself(self) -> None:
        odd = json.loads('["", "-", "a\\u0000b", "\\ud800", null, 5, {}]')
        for paths in [[*odd, "\U0001f375" * 3000], [f"src/{number}/a.py" for number in range(30_000)]]:
            self.assertIn("stable", self.start().touched([*paths, "api/a.py"]).text)
        for path in odd:
            self.assertEqual(self.chat.touched(path).text, "")

    def test_results_have_every_field(self) -> None:
        self.write(
            ".claude/skills/audit/SKILL.md",
            "---\ndescription: Audits.\ncontext: fork\nagent: Explore\ndisallowed-tools: Write\n"
            "metadata: {openclaw: {requires: {bins: [git]}}}\n---\nSee !`git diff`",
        )
        loaded = self.chat.call("load_skill", {"name": "audit"})
        [used] = loaded.used
        self.assertEqual((used["fork"], used["agent"], used["disallowedTools"]), (True, "Explore", ["Write"]))
        self.assertEqual((loaded.pending, loaded.page, loaded.pages), (["git diff"], 1, 1))
        self.assertEqual(json.loads(self.chat.to_json())["seen"], loaded.delivered)
        self.assertIn("Makes tea.", str(self.chat.call("search_skills", {"query": "tea"}).data))
        self.assertEqual(self.chat.message("/audit").pending, ["git diff"])
        self.assertEqual(len(self.chat.touched("api/a.py").delivered), 1)
        self.assertEqual(self.chat.skills()[0]["requires"]["programs"], ["git"])
        self.assertTrue(self.chat.tools("openai-responses")[0]["strict"])

    def test_inline_skills_take_text_and_bytes_and_give_them_back(self) -> None:
        picture = b"\x89PNG\r\n\x1a\n\0\xff"
        files: dict[object, object] = {
            **row("Pour."),
            Path("logo.png"): picture,
            "run_me.sh": {"text": "true", "executable": True},
        }
        chat = self.start(inline_skills={"my_tea": files, "bad": {**row(""), "when": object()}, "worse": 5})
        with self.assertLogs("skillroot") as logs:
            chat = Conversation.from_json(chat.to_json())
            self.assertEqual([skill["name"] for skill in chat.skills()], ["my_tea", "tea"])
        self.assertEqual(len([line for line in logs.output if "The row" in line]), 2)
        given = {file.path: (file.data, file.executable) for file in chat.files("my_tea")}
        self.assertEqual((given["logo.png"], given["run_me.sh"]), ((picture, False), (b"true", True)))
        copied = self.start(inline_skills={"copy": chat.files("my_tea")})
        self.assertEqual(copied.files("copy"), chat.files("my_tea"))
        file = chat.call("read_skill_file", {"name": "my_tea", "path": "logo.png"}).file
        self.assertEqual(file and file["mimeType"], "image/png")
        self.assertTrue(self.chat.call("load_skill", {"name": "my_tea"}).is_error)

    def test_run_fills_in_what_it_allows(self) -> None:
        self.write(".claude/skills/report/SKILL.md", ASKING)
        asked: list[str] = []

        def run(command: str) -> str | None:
            asked.append(command)
            return "clean" if command == "git status" else None

        chat = self.start(run=run)
        for result in (chat.message("/report !`id`"), chat.call("load_skill", {"name": "report"})):
            self.assertIn("Status: clean", result.text)
            self.assertEqual(result.pending, ["git log"])
        chat.compacted()
        chat.prompt()
        self.assertEqual(asked, ["git status", "git log"] * 2)
        self.assertIn("Log: none", self.chat.message("/report", outputs={"git log": "none"}).text)
        with self.assertRaisesRegex(SkillrootError, "gave a bytes"):
            self.start(run=str.encode).message("/report")

    def test_the_prompt_and_a_later_page_run_nothing_again(self) -> None:
        self.write(".claude/skills/report/SKILL.md", ASKING + "A line of filler.\n\n" * 100)
        asked: list[str] = []

        def run(command: str) -> str:
            asked.append(command)
            return f"run {len(asked)}"

        chat = self.start(run=run, preload="report")
        self.assertIn("Log: run 2", chat.prompt())
        self.assertIn("Log: run 2", chat.prompt())
        self.assertIn("Log: run 2", chat.compacted())
        chat = self.start(run=run, max_tokens=200)
        for page in [1, 2, 1]:
            self.assertEqual(chat.call("load_skill", {"name": "report", "page": page}).page, page)
        self.assertEqual(len(asked), 6)

    def test_calls_at_once_each_get_their_outputs(self) -> None:
        self.write(".claude/skills/report/SKILL.md", ASKING)

        async def run(command: str) -> str:
            await asyncio.sleep(0.01)
            return "done"

        async def converse() -> list[list[str]]:
            chat = AsyncConversation(run=run, **self.options)
            calls = [chat.call("load_skill", {"name": "report", "arguments": str(number)}) for number in range(20)]
            return [result.pending for result in await asyncio.gather(*calls)]

        self.assertEqual(asyncio.run(converse()), [[]] * 20)

    def test_calls_at_once_send_nothing_twice(self) -> None:
        self.write(".claude/skills/rest/SKILL.md", "---\ndescription: For endpoints.\npaths: api/**\n---\nRest.")
        paths = [f"api/{number}.py" for number in range(8)]

        async def converse() -> str:
            chat = AsyncConversation(**self.options)
            loads = asyncio.gather(*(chat.call("load_skill", {"name": "tea"}) for _ in paths))
            touches = asyncio.gather(*map(chat.touched, paths))
            return "".join([it.text for it in await touches] + [it.text for it in await loads])

        def work(path: str) -> str:
            return self.chat.touched(path).text + self.chat.call("load_skill", {"name": "tea"}).text

        with ThreadPoolExecutor(len(paths)) as threads:
            for sent in [asyncio.run(converse()), "".join(threads.map(work, paths))]:
                self.assertEqual([sent.count(text) for text in ("stable", "Brew", "For endpoints")], [1, 1, 1])

    def test_a_row_that_is_too_large_costs_only_itself(self) -> None:
        chat = self.start(inline_skills={"small": row("Pour."), "huge": {**row(""), "film": bytes(26_000_000)}})
        with self.assertLogs("skillroot") as logs:
            self.assertEqual([skill["name"] for skill in chat.skills()], ["small", "tea"])
        self.assertIn('"huge" is left out', logs.output[0])

    def test_strict_does_not_raise_for_what_a_user_typed(self) -> None:
        with self.assertLogs("skillroot"):
            self.assertEqual(self.start(strict=True).message("/teaa").text, "/teaa")

    def test_an_async_conversation_does_the_same(self) -> None:
        self.write(".claude/skills/report/SKILL.md", ASKING)

        async def run(command: str) -> str:
            await asyncio.sleep(0)
            return command.upper()

        async def converse() -> list[object]:
            chat = AsyncConversation(run=run, **self.options)
            said = [await chat.prompt(), await chat.message("/report"), await chat.touched("api/a.py")]
            return [*said, await chat.compacted(), await chat.files("tea"), chat.to_json()]

        chat = self.start(run=str.upper)
        said = [chat.prompt(), chat.message("/report"), chat.touched("api/a.py")]
        self.assertIn("Log: GIT LOG", str(said[1]))
        self.assertEqual(asyncio.run(converse()), [*said, chat.compacted(), chat.files("tea"), chat.to_json()])
        self.assertEqual(dir(AsyncConversation), dir(Conversation))

    def test_a_mistake_of_the_host_raises(self) -> None:
        with self.assertRaisesRegex(SkillrootError, "excludes") as raised:
            self.start(excludes=["tea"]).prompt()
        self.assertEqual(raised.exception.diagnostics[-1]["code"], "invalid-options")

    def test_a_warning_is_logged_once(self) -> None:
        self.write(".claude/skills/bad/SKILL.md", "---\ndescription: Never closed.\n")
        with self.assertLogs("skillroot") as logs:
            self.chat.prompt()
            self.chat.prompt()
        self.assertEqual(len(logs.output), 1)


if __name__ == "__main__":
    unittest.main()
