"""Traces as Arrow tables."""

from __future__ import annotations

import os
import subprocess
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    import pyarrow


class ReadError(Exception):
    """The trace cannot be read, or an argument is wrong."""


def read(
    path: str | os.PathLike[str],
    *,
    run: int | str | None = None,
    ranks: Iterable[int] = (),
    domains: Iterable[str] = (),
    start: str | None = None,
    end: str | None = None,
    last: str | None = None,
) -> pyarrow.Table:
    """The events of a trace, with the columns of its Parquet export.

    The keywords choose a part, as `--run`, `--rank`, `--domain`, `--from`, `--to` and `--last` do.
    Times have a unit, as in "1.5s". If events are missing from the trace, a warning says why.
    """
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ImportError("nvtxide.read needs pyarrow: pip install pyarrow") from error

    flags = [("run", run), ("from", start), ("to", end), ("last", last)]
    flags += [("rank", rank) for rank in ranks]
    flags += [("domain", name) for name in ([domains] if isinstance(domains, str) else domains)]
    command = [_command(), "export", "--format=parquet", "--output=-"]
    command += [f"--{flag}={value}" for flag, value in flags if value is not None]
    export = subprocess.run([*command, "--", os.fspath(path)], capture_output=True, check=False)
    message = export.stderr.decode(errors="replace").strip()
    if export.returncode != 0:
        raise ReadError(message)
    if message:
        warnings.warn(message, stacklevel=2)
    # Arrow's threads may free this late, and freeing Python's own bytes at exit would abort.
    parquet = pyarrow.BufferOutputStream()
    parquet.write(export.stdout)
    return pyarrow.parquet.read_table(pyarrow.BufferReader(parquet.getvalue()))


def _command() -> str:
    """The wheel's own command. A package that runs from the source tree has none."""
    # On Windows, shutil.which would look in the working folder first.
    name = "nvtxide.exe" if os.name == "nt" else "nvtxide"
    own = Path(__file__).resolve().parent / "bin" / name
    return str(own) if own.is_file() else name
