#!/usr/bin/env bash
# Cross-builds the packages for aarch64, and runs the C and C++ tests on the tarball under qemu.
# usage: test-aarch64.sh [TEST_FILTER...]
set -euo pipefail
cd "$(dirname "$0")/.."
out=build/aarch64
topics=(c_api cpp cpp_reader fanout packaging::binaries recorder::{control,damage,events,lives,payloads,robustness::bad_calls})
# Of the hostile hosts, those that neither fork nor depend on timing.
hosts=(calls_before_main sixty_four_threads smallest_stack cancellation_point floating_point_traps a_plugin_is_closed
    a_timer_source)
[ $# -gt 0 ] || set -- "${topics[@]/%/::}" "${hosts[@]}"
# These start an aarch64 program from another program, which qemu does not follow, or need a tool
# that works here only natively.
native_only=(nsys nvcc setuid cmake_finds c_users_link_no_cpp its_own_running_recording
    an_injected_recorder the_control_header the_command_resumes the_command_holds
    in_bounded_memory leak_checker pypis_nvtx_builds)

scripts/fetch-deps.sh compilers cpp-clients nvidia
rm -rf $out/dist $out/prefix
scripts/dist-aarch64.sh $out/dist
mkdir $out/prefix
tar -xf $out/dist/*-linux-aarch64.tar.gz -C $out/prefix --strip-components 1

env -u CC -u CXX NVTXIDE_TEST_AARCH64=1 NVTXIDE_TEST_PREFIX=$out/prefix QEMU_LD_PREFIX=/usr/aarch64-linux-gnu \
    "${CARGO:-cargo}" test --locked --release --package nvtxide-tests --test suite -- \
    "$@" "${native_only[@]/#/--skip=}"
