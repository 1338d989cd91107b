"""Reads traces, and tells where the wheel keeps nvtxide's headers, libraries and build files.

`python -m nvtxide --help` gives the same paths to build scripts.
"""

from pathlib import Path

from ._reading import ReadError as ReadError
from ._reading import read as read


def prefix() -> Path:
    """The root of the installed tree, for CMAKE_PREFIX_PATH."""
    return Path(__file__).resolve().parent


def include_dir() -> Path:
    """The headers."""
    return prefix() / "include"


def header_only_dir() -> Path:
    """A second copy of the same headers."""
    return prefix() / "share/nvtxide/header-only"


def library_dir() -> Path:
    """libnvtxide, libnvToolsExt and libnvtx3interop."""
    return prefix() / "lib"


def cmake_dir() -> Path:
    """The CMake package nvtxide, and cuda-targets.cmake."""
    return library_dir() / "cmake/nvtxide"


def pkgconfig_dir() -> Path:
    """nvtxide.pc, for PKG_CONFIG_PATH."""
    return library_dir() / "pkgconfig"
