PREFIX ?= /opt/nvtxide
CARGO ?= cargo
export CARGO

.PHONY: all install dist demo test lint headers clean

all:
	scripts/build-tree.sh build/prefix
	@touch build/up-to-date

# After `make`, installing runs no cargo, which root may not have.
build/up-to-date: Cargo.toml Cargo.lock $(shell find cmake crates include scripts src -type f)
	$(MAKE) all

install: export PREFIX := $(PREFIX)
install: build/up-to-date
	scripts/install.sh build/prefix

dist:
	scripts/dist.sh dist

demo: all
	@scripts/demo.sh build/prefix

test: all
	scripts/fetch-deps.sh
	$(CARGO) test --locked --release --workspace

lint:
	scripts/lint.sh

headers:
	$(CARGO) run --locked --release --package nvtxide-headergen

clean:
	rm -rf build dist target
