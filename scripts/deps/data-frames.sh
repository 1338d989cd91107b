# shellcheck shell=bash
# The data frames that read the Parquet export and take the table of `nvtxide.read`.
from_pypi python pyarrow==27.0.0 pandas==3.1.2 polars==2.2.0
