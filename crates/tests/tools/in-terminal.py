"""Runs a full-screen command in a terminal, waits for texts to appear in turn, and then presses q.

usage: in-terminal.py TEXT... [--then TEXT...] -- COMMAND...

`--then` prints a line. It fails unless the command exits with 0 and leaves the terminal as it was.
"""

import os
import pty
import select
import sys
import termios

split = sys.argv.index("--")
steps, command = sys.argv[1:split], sys.argv[split + 1 :]
pid, terminal = pty.fork()
if pid == 0:
    os.execv(command[0], command)
seen = b""


def await_text(text: bytes) -> None:
    global seen
    while text not in seen:
        assert select.select([terminal], [], [], 60)[0] and len(seen) < 50_000, (text, seen)
        seen += os.read(terminal, 1 << 16)
    seen = seen.partition(text)[2]


for step in steps:
    if step == "--then":
        print(flush=True)
    else:
        await_text(step.encode())
os.write(terminal, b"q")
await_text(b"\x1b[?1049l")
assert os.waitpid(pid, 0)[1] == 0
assert termios.tcgetattr(terminal)[3] & termios.ECHO
