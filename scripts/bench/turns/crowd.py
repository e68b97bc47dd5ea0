"""Many conversations at once, each of a tenant with skills of its own over one library. It reads its job from stdin.

It fails if any answer is not its caller's. It prints the time, the loop's longest stall and the server's memory.
"""

import asyncio
import json
import logging
import re
import sys
import time
from pathlib import Path
from statistics import median

from skillroot import AsyncConversation
from skillroot._server import SERVER

OWN_SKILLS = 3
MEMORY_SAMPLES = 5

job = json.loads(sys.stdin.readline())
megabytes: list[float] = []
stalls: list[float] = []


def own_skills(tenant: int) -> dict[str, dict[str, str]]:
    text = f"---\ndescription: Serves tenant{tenant}x.\n---\nFor tenant{tenant}x: $ARGUMENTS.\n" + "Filler text. " * 400
    return {f"own-{number}": {"SKILL.md": text} for number in range(OWN_SKILLS)}


def assert_own(text: str, tenant: int, *expected: str) -> None:
    if set(re.findall(r"tenant(\d+)x", text)) != {str(tenant)} or not all(part in text for part in expected):
        sys.exit(f"Tenant {tenant} got: {text[:500]}")


async def converse(tenant: int, room: asyncio.Semaphore) -> None:
    async with room:
        chat = AsyncConversation(**job["options"], inline_skills=own_skills(tenant))
        for turn in range(job["turns"]):
            said = f"turn {turn}"
            assert_own(await chat.prompt(pin="own-0"), tenant)
            assert_own((await chat.message(f"/own-1 {said}")).text, tenant, said)
            assert_own((await chat.call("search_skills", {"query": f"tenant{tenant}x"})).text, tenant)
            assert_own((await chat.call("load_skill", {"name": "own-2", "arguments": said})).text, tenant, said)
            if bool((await chat.touched("api/cart.py")).text) != (turn == 0):
                sys.exit(f"Tenant {tenant} got the rule at the wrong time.")
            megabytes.append(server_megabytes())


def server_megabytes() -> float:
    assert SERVER._process
    pages = Path(f"/proc/{SERVER._process._child.pid}/statm").read_text().split()[1]
    return int(pages) * 4096 / 1e6


async def watch_the_loop() -> None:
    while True:
        start = time.perf_counter()
        await asyncio.sleep(0.01)
        stalls.append((time.perf_counter() - start - 0.01) * 1000)


async def main() -> None:
    watcher, room = asyncio.create_task(watch_the_loop()), asyncio.Semaphore(job["atOnce"])
    start = time.perf_counter()
    await asyncio.gather(*(converse(tenant, room) for tenant in range(job["tenants"])))
    milliseconds = (time.perf_counter() - start) * 1000
    watcher.cancel()
    # The median of each part of the run, since a collector makes single readings jump.
    size = len(megabytes) // MEMORY_SAMPLES
    memory = [median(megabytes[part * size : (part + 1) * size]) for part in range(MEMORY_SAMPLES)]
    print(json.dumps({"milliseconds": milliseconds, "longestStall": max(stalls), "memory": memory}))


logging.disable()
asyncio.run(main())
