# Each target installs what it lacks. docs/building.md describes them and these variables.
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=

# The wheel and the C++ examples then take the engine's objects from the first build.
export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
export CMAKE_CUDA_COMPILER_LAUNCHER ?= ccache

VENV := build/venv
CPP_FILES = $(shell git ls-files '*.cpp' '*.hpp' '*.cu' '*.cuh')
SCRIPT_FILES = $(shell git ls-files '*.js')
TYPED_PYTHON_FILES = $(shell git ls-files '*.py' '*.pyi' ':!tests')

.PHONY: build demo test lint sanitize wheel examples configure everything packages

build: configure
	cmake --build --preset release --parallel $(JOBS) --target riada_cli

demo: build
	build/bin/riada run dam_break -o out/demo --overwrite
	@echo "The picture is $(CURDIR)/out/demo/preview.png"

# Left alone, pip would name the compiler otherwise than CMake does, and ccache would find nothing.
wheel: $(VENV)/ready
	@scripts/install-packages webgpu
	rm -rf build/wheels
	CXX="$${CXX:-c++}" $(VENV)/bin/pip wheel . --quiet --no-deps --no-build-isolation --wheel-dir build/wheels/bare \
		-C build-dir=build/python -C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON \
		$(addprefix -C cmake.args=,$(CMAKE_FLAGS))
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" auditwheel repair --wheel-dir build/wheels build/wheels/bare/*.whl

examples: everything
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/test-examples $(CMAKE_FLAGS)

test: everything wheel examples
	@scripts/install-packages test
	ctest --preset release --parallel $(JOBS)
	$(VENV)/bin/pip install --quiet --force-reinstall --no-deps build/wheels/*.whl
	$(VENV)/bin/pytest tests

lint: everything wheel
	@scripts/install-packages lint
	@clang-format --dry-run --Werror $(CPP_FILES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(if $(TYPED_PYTHON_FILES),$(VENV)/bin/mypy --strict $(TYPED_PYTHON_FILES))
	$(VENV)/bin/deno fmt --check $(SCRIPT_FILES)
	$(VENV)/bin/deno lint $(SCRIPT_FILES)
	$(VENV)/bin/deno check $(filter web/%,$(SCRIPT_FILES))
	clang-tidy -p build/python --quiet python/*.cpp
	git ls-files '*.cpp' ':!python' ':!examples' | xargs -n 1 -P $(JOBS) clang-tidy -p build --quiet

sanitize: packages
	cmake --preset sanitize
	cmake --build --preset sanitize --parallel $(JOBS)
	ctest --preset sanitize --parallel $(JOBS)

everything: configure
	cmake --build --preset release --parallel $(JOBS)

configure: packages
	@scripts/install-packages webgpu
	cmake --preset release $(CMAKE_FLAGS)

packages:
	@scripts/install-packages build

$(VENV)/ready: scripts/requirements.txt | packages
	scripts/install-packages python
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
