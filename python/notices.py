"""Writes the licence notices of what is compiled into a tree, from the crates' own files.

usage: notices.py TREE

It honours CARGO, RUSTC and CARGO_BUILD_TARGET, as the build scripts do.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = "nvtxide", "nvtxide-cli", "nvtxide-cxx-reader", "nvtxide-preload"
LICENCE_FILE = re.compile("(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
CARGO = os.environ.get("CARGO", "cargo")
RUSTC = os.environ.get("RUSTC") or shutil.which(CARGO[: -len("cargo")] + "rustc") or "rustc"
HEADING = """\
nvtxide's binaries contain the Rust standard library (MIT OR Apache-2.0, copyright the Rust
Project contributors), SQLite (public domain) and the crates below.
"""


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8").strip()


def linked_crates() -> list[dict[str, Any]]:
    """The metadata also lists what only tests, build scripts and unused features need."""
    target = os.environ.get("CARGO_BUILD_TARGET") or output_of(RUSTC, "--print=host-tuple")
    tree = "tree", "--quiet", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"
    lines = output_of(CARGO, *tree, f"--target={target}", *(f"--package={p}" for p in SHIPPED))
    linked = set(re.findall(r"^(\S+) v(\S+)", lines, re.MULTILINE))
    metadata = "metadata", "--quiet", "--locked", "--format-version=1"
    crates = json.loads(output_of(CARGO, *metadata, f"--filter-platform={target}"))["packages"]
    return [c for c in crates if c["source"] and (c["name"], c["version"]) in linked]


def licence_texts(crate: dict[str, Any]) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    files = sorted(f for f in folder.iterdir() if LICENCE_FILE.match(f.name) and f.is_file())
    # The Apache licence names no holder, so our own copy of it serves.
    if not files and crate["license"] == "Apache-2.0":
        return ["The Apache License 2.0 is in the file LICENSE, beside this one."]
    if not files:
        sys.exit(f"nvtxide: the crate {crate['name']} has no licence file in {folder}")
    return [file.read_text(encoding="utf-8").rstrip() for file in files]


def write_notices(folder: Path) -> None:
    crates_of_text: dict[str, list[str]] = {}
    for crate in linked_crates():
        title = f"{crate['name']} {crate['version']} ({crate['license']})"
        for text in licence_texts(crate):
            crates_of_text.setdefault(text, []).append(title)
    rule = "=" * 80
    parts = ["\n".join([rule, *crates, rule, text, ""]) for text, crates in crates_of_text.items()]
    (folder / "THIRD-PARTY-NOTICES").write_text("\n".join([HEADING, *parts]), encoding="utf-8")

    # rustup's and conda-forge's Rust have this file. Distributions keep their own records.
    sysroot = Path(output_of(RUSTC, "--print=sysroot"))
    for notices in sysroot.glob("share/doc/rust/COPYRIGHT-library.html"):
        shutil.copyfile(notices, folder / "RUST-STANDARD-LIBRARY-NOTICES.html")


if __name__ == "__main__":
    write_notices(Path(sys.argv[1], "share/nvtxide"))
