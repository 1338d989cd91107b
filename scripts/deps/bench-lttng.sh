# shellcheck shell=bash
from_system lttng:lttng-tools lttng-gen-tp:liblttng-ust-dev babeltrace2:babeltrace2
