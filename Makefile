PREFIX ?= /opt/nvtxide
CARGO ?= cargo
export CARGO

# The building and packaging is in crates/xtask. A copy of it stays in build/, so that
# `make install` needs no cargo, which root may not have.
XTASK := build/xtask.bin
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
# Another choice of packages would change their dependencies' features, and compile them again.
CARGO_TEST = $(CARGO) test --locked --release --workspace --exclude nvtxide-xtask

.PHONY: all xtask install dist dist-aarch64 dist-windows demo test test-swap test-aarch64 test-windows test-oldest-rust test-real test-browsers stress bench lint headers clean

# Goals share cargo's results, and link them differently. cargo itself uses every core.
.NOTPARALLEL:

all: xtask
	$(XTASK) tree build/prefix
	@touch build/up-to-date

xtask:
	@MAKEFLAGS= env -u CARGO_BUILD_TARGET $(CARGO) build --quiet --locked --package nvtxide-xtask --target-dir "$(TARGET_DIR)"
	@mkdir -p build && cp -f "$(TARGET_DIR)/debug/xtask" $(XTASK)

build/up-to-date: Cargo.toml Cargo.lock LICENSE build.rs $(shell find c cmake crates src -type f ! -path 'crates/tests/*')
	$(MAKE) all

install: export PREFIX := $(PREFIX)
install: build/up-to-date
	$(XTASK) install build/prefix

dist: export NVTXIDE_SYSROOT ?= $(CURDIR)/.deps/glibc/sysroot
dist: xtask
	$(if $(filter %/.deps/glibc/sysroot,$(NVTXIDE_SYSROOT)),scripts/fetch-deps.sh glibc)
	$(XTASK) dist dist

dist-aarch64:
	scripts/dist-aarch64.sh dist

dist-windows: xtask
	scripts/with-mingw.sh $(XTASK) dist dist

demo: all
	@scripts/demo.sh build/prefix

test: all
	scripts/fetch-deps.sh
	$(CARGO_TEST)
	$(CARGO) test --locked --manifest-path crates/tests/loom/Cargo.toml --target-dir "$(TARGET_DIR)"

test-swap: all
	scripts/fetch-deps.sh cmake compilers cpp-clients debian-11 glibc musl nvidia nvidia-latest extra-cuda extra-swap extra-wine
	$(CARGO_TEST) --test suite -- swap:: --include-ignored

test-aarch64:
	scripts/test-aarch64.sh

test-windows: all
	scripts/fetch-deps.sh cmake compilers nvidia nvidia-latest
	scripts/with-mingw.sh $(XTASK) tree build/windows/prefix
	$(CARGO_TEST) --test suite -- --ignored windows::

test-oldest-rust:
	scripts/test-oldest-rust.sh

test-real: all
	scripts/fetch-deps.sh extra-paddle extra-torch
	$(CARGO_TEST) --test suite -- --ignored --test-threads 1 real:: launchers::torchrun

test-browsers: all
	scripts/fetch-deps.sh browsers
	$(CARGO_TEST) --test suite -- --include-ignored html::

stress: all
	scripts/stress.sh

# BENCH takes sections and options: see docs/performance.md.
bench: all
	scripts/fetch-deps.sh checkers nvidia nsys sql-engines
	$(CARGO) run --quiet --locked --release --package nvtxide-bench -- $(BENCH)

lint:
	scripts/lint.sh

headers:
	$(CARGO) run --locked --release --package nvtxide-headergen

clean:
	rm -rf build dist target
