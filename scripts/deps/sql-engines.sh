# shellcheck shell=bash
# DuckDB and Spark, which read the Parquet export.
from_system java:default-jre-headless
from_pypi python duckdb==1.5.6 pyspark==4.1.4
