# shellcheck shell=bash
from_pypi python ruff==0.17.8 mypy==2.5.0 hatchling==1.33.0
