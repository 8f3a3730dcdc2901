#!/usr/bin/env python3
"""A tutor's loop on `ktlab serve`: examples/serve_client.py DATASET [--run RUN].

The student is simulated, and gets each question right with the chance that ktlab gives.
"""

import json
import random
import subprocess
import sys
import time
from typing import Any

# To use another machine, start the command with "ssh", "HOST".
command = ["ktlab", "serve", *sys.argv[1:]]
server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(op: str, **fields: object) -> Any:
    assert server.stdin and server.stdout
    print(json.dumps({"op": op, "student": "simulated", **fields}), file=server.stdin, flush=True)
    reply = json.loads(server.stdout.readline())
    if "error" in reply:
        sys.exit(reply["error"])
    return reply


for _ in range(10):
    task = ask("next", time=time.time())
    ask("answer", question=task["question"], correct=random.random() < task["p"], time=time.time())
for row in ask("mastery")["mastery"]:
    print(f"{row['concept']}: {row['mastery']:.0%} ({row['low']:.0%} to {row['high']:.0%})")
server.communicate()
