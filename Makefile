PREFIX ?= /opt/nvtxide
CARGO ?= cargo
export CARGO

.PHONY: all install dist dist-aarch64 demo test test-aarch64 test-oldest-rust stress bench lint headers clean

# Goals share cargo's results, and link them differently. cargo itself uses every core.
.NOTPARALLEL:

all:
	scripts/build-tree.sh build/prefix
	@touch build/up-to-date

# After `make`, installing runs no cargo, which root may not have.
build/up-to-date: Cargo.toml Cargo.lock LICENSE $(shell find c cmake crates scripts src -type f ! -path 'crates/tests/*')
	$(MAKE) all

install: export PREFIX := $(PREFIX)
install: build/up-to-date
	scripts/install.sh build/prefix

dist:
	scripts/dist.sh dist

dist-aarch64:
	scripts/dist-aarch64.sh dist

demo: all
	@scripts/demo.sh build/prefix

test: all
	scripts/fetch-deps.sh
	$(CARGO) test --locked --release --workspace

test-aarch64:
	scripts/test-aarch64.sh

test-oldest-rust:
	scripts/test-oldest-rust.sh

stress: all
	scripts/stress.sh

# BENCH takes sections and options: see docs/performance.md.
bench: all
	scripts/fetch-deps.sh nvidia nsys
	$(CARGO) run --quiet --locked --release --package nvtxide-bench -- $(BENCH)

lint:
	scripts/lint.sh

headers:
	$(CARGO) run --locked --release --package nvtxide-headergen

clean:
	rm -rf build dist target
