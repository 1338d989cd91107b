"""The `nvtxide` command. The real one has to stay in the tree, where it finds the library."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from . import prefix


def main() -> None:
    if sys.platform == "win32":
        # There no process can become another. Ctrl-C reaches the command through the console.
        for interrupt in signal.SIGINT, signal.SIGBREAK:
            signal.signal(interrupt, lambda *_: None)
        code = subprocess.call([str(prefix() / "bin/nvtxide.exe"), *sys.argv[1:]])
        # Python takes only a signed code, and that of a crash has its top bit set.
        sys.exit(code - 2**32 if code >= 2**31 else code)

    # A recorded program must not inherit what Python does as it starts: it ignores these signals,
    # and may add LC_CTYPE to the environment.
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    environment = {name: value for name, _, value in (e.partition(b"=") for e in entries) if name}
    os.execve(prefix() / "bin/nvtxide", ["nvtxide", *sys.argv[1:]], environment)
