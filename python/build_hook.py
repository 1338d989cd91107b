"""Builds the installed tree, and puts it inside the wheel's package."""

from __future__ import annotations

import os
import subprocess
import sysconfig
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildTree(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("nvtxide has no editable install: run `make` and use build/prefix")
        self.tree = TemporaryDirectory()
        xtask = os.environ.get("CARGO", "cargo"), "xtask", "tree", self.tree.name
        subprocess.run([*xtask, "--no-symlinks", "--notices"], cwd=self.root, check=True)

        # Only `make dist` links against a C library that is old enough to promise manylinux.
        this_machine = sysconfig.get_platform().replace("-", "_")
        build_data["tag"] = "py3-none-" + os.environ.get("NVTXIDE_WHEEL_PLATFORM", this_machine)
        build_data["pure_python"] = False
        build_data["force_include"][self.tree.name] = "nvtxide"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.tree.cleanup()
