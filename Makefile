# A thin front for CMake: each target installs the packages that it lacks, then runs a preset from CMakePresets.json.

CLIPS := $(addprefix config/clips/,01_01.bvh 01_03.bvh Boxing_Toes.bvh)
ASSIMP_CLIPS ?= /usr/share/assimp/models/BVH
FUZZ_SECONDS ?= 60

# Configures and builds the preset $(1).
compile = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null && cmake --build --preset $(1)

.PHONY: all run test test-peers sanitize tsan fuzz bench lint format clips clean
.NOTPARALLEL:

all:
	@scripts/install-packages build
	@$(call compile,default)

run:
	@scripts/install-packages build demo
	@$(MAKE) --no-print-directory all clips
	@exec build/bin/mocapd --config config/stage.json $(ARGS)

test:
	@scripts/install-packages build demo test
	@$(MAKE) --no-print-directory clips
	@$(call compile,test)
	ctest --preset test --label-exclude peers

# Opens the files that mocapd writes in Blender and assimp.
test-peers:
	@scripts/install-packages build demo test peers
	@$(call compile,test)
	ctest --preset test --label-regex peers

sanitize tsan: clips
	@scripts/install-packages build demo test clang
	@$(call compile,$@)
	ctest --preset $@ --label-exclude peers

fuzz:
	@scripts/install-packages build clang
	@$(call compile,fuzz)
	tests/fuzz/run build/fuzz $(FUZZ_SECONDS)

bench: clips
	@scripts/install-packages build demo bench
	@$(call compile,bench)
	tests/bench/run build $(ARGS)

lint:
	@scripts/install-packages build test lint
	scripts/lint

format:
	git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-16 -i

clips: $(CLIPS)

config/clips/%.bvh:
	@test -f $(ASSIMP_CLIPS)/$*.bvh || scripts/install-packages demo
	@mkdir -p $(@D)
	cp $(ASSIMP_CLIPS)/$*.bvh $@

clean:
	rm -rf build
