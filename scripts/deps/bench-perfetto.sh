# shellcheck shell=bash
# Perfetto's C SDK. It takes some minutes to compile.
from_crates_io perfetto-sdk-sys 1.4.0
"${CXX:-c++}" -std=c++17 -O2 -DNDEBUG -w -c perfetto-sdk-sys/libperfetto_c/perfetto_c.cc -o sdk.o
