# Each target installs what it lacks (Debian packages, Python packages in .venv, Julia in .julia),
# then runs.
#
#   make demo [CSV=table.csv]   a function to ten digits and a real table, or a table of yours
#   make test                   every test: CTest, then pytest, which runs Julia and Rust too
#   make sanitize               the C and C++ tests under the sanitizers
#   make lint                   clang-format, clang-tidy, ruff, mypy, rustfmt and clippy
#   make format                 rewrite the sources as the formatters want them
#   make bench [BENCH=...]      uat beside its peers; BENCH=--help lists the choices
#   make accuracy               errors on tables and functions; ACCURACY=--help lists the choices
#   make fuzz                   libFuzzer on the loader and the options, ten minutes each
#   make ports                  the tests under Clang, with the system's BLAS, and on AArch64
#   make windows                cross-compile for Windows, test under Wine, and make the wheel
#   make windows-runtime        the same for the run-time library alone, with no wheel
#   make macos                  cross-compile the run-time library for macOS

.PHONY: library demo test sanitize lint format bench accuracy fuzz ports julia \
        windows windows-runtime linux-exchange macos windows-packages \
        library-packages test-packages rust-packages lint-packages bench-packages \
        clang-packages aarch64-packages
# The targets share a build folder and the package manager; each is parallel inside.
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif
MAKEFLAGS += --no-print-directory

JOBS ?= $(shell nproc)
VENV ?= .venv
PYTHON := UAT_LIBRARY=$(CURDIR)/build/release/libuat.so.1 PYTHONPATH=$(CURDIR)/bindings/python \
          $(VENV)/bin/python
JULIA ?= $(or $(shell command -v julia),$(CURDIR)/.julia/bin/julia)
CRATE := --manifest-path bindings/rust/Cargo.toml
FOLDERS := include capi src bindings tests docs
C_SOURCES = $(shell find $(FOLDERS) -name '*.c' -o -name '*.cc')
C_HEADERS = $(shell find $(FOLDERS) -name '*.h' -o -name '*.hpp')

library: library-packages
	cmake --preset release -DBUILD_TESTING=OFF
	cmake --build build/release -j $(JOBS)

demo: library $(VENV)/demo.stamp
	@$(CC) -O2 -Iinclude docs/examples/demo/time_call.c build/release/libuat.so.1 \
	  -Wl,-rpath,'$$ORIGIN' -o build/release/time_call
	@echo
	@$(PYTHON) docs/examples/demo.py --timer build/release/time_call $(if $(CSV),-- "$(CSV)")

# The downloads run while the library builds. Debian's packages come first, as apt takes a lock.
test: test-packages rust-packages $(VENV)/bin/pip
	@$(MAKE) -j SIDE_BY_SIDE=1 build-release $(VENV)/test.stamp julia
	@$(MAKE) ctest-release
	JULIA=$(JULIA) $(PYTHON) -m pytest tests -n $(JOBS) --dist loadfile

sanitize: ctest-asan ctest-tsan

lint: lint-packages configure-lint $(VENV)/test.stamp
	@echo clang-format; clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/ruff check .
	$(VENV)/bin/mypy
	cargo fmt $(CRATE) --check
	cargo clippy $(CRATE) --offline --quiet --target-dir build/cargo --all-targets -- -D warnings
	run-clang-tidy -p build/lint -j $(JOBS) -quiet -extra-arg=-Wno-unknown-warning-option \
	  '\.c(c|xx)?$$' > build/lint/tidy.log 2>&1 || (cat build/lint/tidy.log; false)
	clang-tidy --quiet tests/install/consumer/*.c -- -Iinclude

format: lint-packages $(VENV)/test.stamp
	@echo clang-format; clang-format -i $(C_SOURCES) $(C_HEADERS)
	$(VENV)/bin/ruff format .
	cargo fmt $(CRATE)

bench: bench-packages configure-release $(VENV)/bench.stamp
	cmake --build build/release -j $(JOBS) --target bench
	$(PYTHON) tests/bench/run.py --programs build/release/tests/bench $(BENCH)

ACCURACY ?= run --jobs $(JOBS) --output build/accuracy.json
accuracy: library $(VENV)/test.stamp
	$(PYTHON) tests/bench/accuracy $(ACCURACY)

FUZZ_SECONDS ?= 600
fuzz: clang-packages configure-fuzz
	cmake --build build/fuzz -j $(JOBS) --target fuzz_loader fuzz_options
	@$(MAKE) -j $(JOBS) SIDE_BY_SIDE=1 fuzz-loader fuzz-options

fuzz-%:
	mkdir -p build/fuzz/corpus/$*
	cd build/fuzz && tests/fuzz/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=60 -verbosity=0 -print_funcs=0 \
	  -print_final_stats=1 corpus/$*

# The system's BLAS has threads and memory of its own, so some tests do not apply to it. The tests
# of Scratch start their program again, which qemu cannot do.
PRIVATE_BLAS := ^(Fork|Loading|Pool|Memory|Limits)\.|SmallStack|KiBOfStack|EachShortCall
ports: clang-packages aarch64-packages ctest-clang build-system-blas configure-aarch64
	ctest --test-dir build/system-blas -j $(JOBS) --output-on-failure --exclude-regex "$(PRIVATE_BLAS)"
	cmake --build build/aarch64 -j $(JOBS) --target core_tests capi_tests
	qemu-aarch64 build/aarch64/tests/core/core_tests --gtest_brief=1 --gtest_filter='-Scratch.*'
	qemu-aarch64 build/aarch64/tests/capi/capi_tests --gtest_brief=1
	bash tests/install/cpu_flags.sh

# The tests under Wine exchange files with a Linux build.
windows-runtime: windows-packages build-windows-runtime linux-exchange
	bash tests/portable/wine.sh build/windows-runtime build/release

windows: windows-packages build/windows-openblas build-windows linux-exchange $(VENV)/wheel.stamp
	bash tests/portable/wine.sh build/windows build/release
	PATH=$(abspath $(VENV))/bin:$$PATH bash bindings/python/windows_wheel.sh build/windows dist

linux-exchange: configure-release
	cmake --build build/release -j $(JOBS) --target exchange_full exchange_runtime

macos: library-packages $(VENV)/zig.stamp
	JOBS=$(JOBS) bash tests/portable/macos.sh $(VENV)/bin/python build

# ---- Steps, for a preset of CMakePresets.json ----

configure-%: test-packages
	cmake --preset $* -DBUILD_TESTING=ON

build-%: configure-%
	cmake --build build/$* -j $(JOBS)

ctest-%: build-%
	ctest --test-dir build/$* -j $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

# The sweeps over random bounds would take minutes, and shorter tests use the same threads.
ctest-tsan: CTEST_FLAGS := --exclude-regex '(Bounds|Enclosure)\.Holds?O'

# ---- Set-up ----

# gfortran brings libgfortran.a, which the LAPACK inside OpenBLAS needs.
library-packages:
	@bash .ci/install-packages g++ gfortran cmake pkg-config \
	  libopenblas-dev libopenblas-pthread-dev libhwy-dev nlohmann-json3-dev

test-packages: library-packages
	@bash .ci/install-packages libgtest-dev libgmock-dev locales openmpi-bin libopenmpi-dev \
	  abigail-tools octave gcc-mingw-w64-x86-64-posix \
	  gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm

# A Rust from elsewhere serves as well as Debian's.
rust-packages:
	@command -v cargo >/dev/null || bash .ci/install-packages cargo

julia:
	@command -v "$(JULIA)" >/dev/null || bash .ci/install-julia .julia

lint-packages: bench-packages rust-packages
	@bash .ci/install-packages clang-format clang-tidy
	@(cargo fmt --version && cargo clippy --version) >/dev/null 2>&1 || \
	  bash .ci/install-packages rustfmt rust-clippy

bench-packages:
	@bash .ci/install-packages libeigen3-dev

clang-packages:
	@bash .ci/install-packages clang libclang-rt-dev

aarch64-packages:
	@bash .ci/install-packages g++-aarch64-linux-gnu gfortran-aarch64-linux-gnu qemu-user \
	  libstdc++6:arm64 libopenblas-pthread-dev:arm64 libgtest-dev:arm64 libgmock-dev:arm64

windows-packages:
	@bash .ci/install-packages g++-mingw-w64-x86-64-posix wine wine64

# SciPy's build of OpenBLAS for Windows. It is unpacked, not installed.
build/windows-openblas: | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --no-deps --platform win_amd64 --only-binary :all: --target $@ \
	  scipy-openblas32

$(VENV)/bin/pip:
	@bash .ci/install-packages python3-venv
	@echo "Making a Python virtual environment in $(VENV)"
	python3 -m venv $(VENV)

# The demo reads one table of vega_datasets as a file, and so needs none of its dependencies.
$(VENV)/demo.stamp: docs/examples/demo.py | $(VENV)/bin/pip
	@echo "Installing NumPy, openpyxl and vega_datasets into $(VENV)"
	$(VENV)/bin/pip install --quiet numpy openpyxl
	$(VENV)/bin/pip install --quiet --no-deps vega_datasets
	@touch $@

$(VENV)/wheel.stamp: | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet wheel
	@touch $@

$(VENV)/zig.stamp: | $(VENV)/bin/pip
	@echo "Installing Zig, for its cross-compiler, into $(VENV)"
	$(VENV)/bin/pip install --quiet ziglang
	@touch $@

$(VENV)/bench.stamp: | $(VENV)/bin/pip
	@echo "Installing ONNX, ONNX Runtime and JAX into $(VENV)"
	$(VENV)/bin/pip install --quiet onnx onnxruntime jax
	@touch $@

# Only the dependencies are wanted: the tests use the package and the library in this tree.
$(VENV)/test.stamp: pyproject.toml | $(VENV)/bin/pip
	@echo "Installing the test extra of pyproject.toml into $(VENV)"
	SKBUILD_WHEEL_CMAKE=false $(VENV)/bin/pip install --quiet ".[test]"
	$(VENV)/bin/pip uninstall --quiet --yes libuat
	@touch $@
