# shellcheck shell=bash
# Tracy's client. It listens on loopback only, and does no work but recording zones.
from_crates_io tracy-client-sys 0.31.0
ln -s tracy-client-sys/tracy include
"${CXX:-c++}" -std=c++17 -O2 -DNDEBUG -DTRACY_ENABLE -DTRACY_NO_BROADCAST -DTRACY_ONLY_LOCALHOST \
    -DTRACY_ONLY_IPV4 -DTRACY_NO_SYSTEM_TRACING -DTRACY_NO_SAMPLING -DTRACY_NO_CONTEXT_SWITCH \
    -DTRACY_NO_FRAME_IMAGE -DTRACY_NO_CRASH_HANDLER -c include/TracyClient.cpp -o client.o
