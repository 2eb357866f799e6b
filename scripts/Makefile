# The build that OpenBench runs: make -j EXE=name [EVALFILE=path]. The engine lands beside this file.
# TUNE=1 adds the search's parameters as options, for SPSA.

EXE ?= spielmann
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
TARGET := $(HERE)../target/openbench

export SPIELMANN_EVALFILE := $(if $(EVALFILE),$(abspath $(EVALFILE)))

.PHONY: all
all:
	cargo build --manifest-path "$(HERE)../Cargo.toml" --target-dir "$(TARGET)" --release --locked \
		--no-default-features --features compression $(if $(TUNE),--features tune)
	cp "$(TARGET)/release/spielmann$(SUFFIX)" "$(EXE)$(SUFFIX)"
