# shellcheck shell=bash
# A real FUSE file system, which can be mounted with no shared mappings.
from_system bindfs:bindfs fusermount3:fuse3
