import tempfile
import unittest
from pathlib import Path
from typing import Any

from skillroot import Conversation


class ProjectTest(unittest.TestCase):
    """Each test has a project with one skill, and one folder with instructions."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.project = Path(folder.name).resolve()
        self.options: dict[str, Any] = {"cwd": self.project, "as_": "claude", "scope": ["project"]}
        self.write(".claude/skills/tea/SKILL.md", "---\ndescription: Makes tea.\n---\nBrew $ARGUMENTS.")
        self.write("api/CLAUDE.md", "Keep the API stable.")
        self.chat = self.start()

    def write(self, path: str, text: str) -> Path:
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    def start(self, **options: Any) -> Conversation:
        return Conversation(**self.options, **options)
