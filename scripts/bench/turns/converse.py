"""For each line of stdin, takes its steps in a new conversation, and prints the milliseconds of each."""

import json
import logging
import sys
import time

from skillroot import Conversation

logging.disable()

for line in sys.stdin:
    request = json.loads(line)
    chat, times = Conversation(**request["options"]), []
    for step in request["steps"]:
        start = time.perf_counter()
        result = getattr(chat, step["method"])(*step["args"])
        times.append((time.perf_counter() - start) * 1000)
        if step["expected"] not in repr(result) or getattr(result, "is_error", False):
            sys.exit(f"{step['label']} gave {repr(result)[:500]}")
    print(json.dumps(times), flush=True)
