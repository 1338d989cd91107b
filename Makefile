PREFIX ?= /opt/nvtxide
CARGO ?= cargo
export CARGO

.PHONY: all install test headers clean

all:
	scripts/install.sh build/prefix

install:
	scripts/install.sh "$(DESTDIR)$(PREFIX)"

test: all
	scripts/fetch-deps.sh
	$(CARGO) test --locked --release --workspace

headers:
	$(CARGO) run --locked --release --package nvtxide-headergen

clean:
	rm -rf build dist target
