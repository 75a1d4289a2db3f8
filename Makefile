# A thin front for CMake: each target installs the packages that it lacks, then runs a preset from CMakePresets.json.

CLIPS := $(addprefix config/clips/,01_01.bvh 01_03.bvh Boxing_Toes.bvh)
ASSIMP_CLIPS ?= /usr/share/assimp/models/BVH
FUZZ_SECONDS ?= 60
SOAK_SECONDS ?= 900
export PATH := $(PATH):$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mocapd/bin

# Configures and builds the preset $(1).
compile = cmake --preset $(1) --log-level=NOTICE $(CMAKE_FLAGS) >/dev/null && cmake --build --preset $(1)

# Soaks the build in the folder $(1).
soak_each_stage = for stage in "" --show --crowd; do tests/soak/soak.py $(1) $(SOAK_SECONDS) $$stage || exit; done

.PHONY: all run test test-peers test-clients test-fresh test-newest test-arm sanitize sanitize-build tsan tsan-build
.PHONY: test-engines test-firefox soak fuzz bench lint format schemas clips clean
.NOTPARALLEL:

all:
	@scripts/install-packages build page
	@$(call compile,default)

run:
	@scripts/install-packages build page demo
	@$(MAKE) --no-print-directory all clips
	@exec build/bin/mocapd --config config/stage.json $(ARGS)

test:
	@scripts/install-packages build page demo test
	@$(MAKE) --no-print-directory clips
	@$(call compile,test)
	ctest --preset test --label-exclude 'peers|clients|engines'

# test-peers opens what mocapd writes in other programs. test-clients runs the clients that need an engine or a browser.
test-peers test-clients: clips
	@scripts/install-packages build page demo test $(@:test-%=%)
	@$(call compile,test)
	ctest --preset test --label-regex $(@:test-%=%)

# Engines and receivers that Debian 12 lacks. They cannot all be pinned, so this is not a part of .ci/run.
test-engines: clips
	@scripts/install-packages build page demo test
	@tests/engines/install godot4 blender4 dotnet
	@$(call compile,test)
	ctest --preset test --label-regex engines --verbose

test-firefox: all
	@scripts/install-packages firefox
	MOCAPD_BROWSER=firefox xvfb-run --auto-servernum --server-args='-screen 0 1600x1200x24' client/web/with-packages npm test

test-fresh:
	@scripts/install-packages fresh
	tests/install/fresh $(ARGS)

test-newest: clips
	@scripts/install-packages build page demo test
	tests/install/newest

test-arm: clips
	@scripts/install-packages build demo test arm
	tests/install/arm

sanitize-build tsan-build:
	@scripts/install-packages build page demo test clang
	@$(call compile,$(@:%-build=%))

sanitize tsan: %: %-build clips
	ctest --preset $@ --label-exclude 'peers|clients|engines'

soak: all clips
	@scripts/install-packages build page demo test clang
	$(call soak_each_stage,build)
	@$(call compile,sanitize) --target mocapd
	$(call soak_each_stage,build/sanitize)
	@$(call compile,tsan) --target mocapd
	$(call soak_each_stage,build/tsan)

fuzz:
	@scripts/install-packages build clang
	@$(call compile,fuzz)
	tests/fuzz/run build/fuzz $(FUZZ_SECONDS) $(ARGS)

bench: clips
	@scripts/install-packages build page demo bench
	@$(call compile,bench)
	tests/bench/run build $(ARGS)

lint:
	@scripts/install-packages build page test lint
	scripts/lint

format:
	git ls-files -z '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format-16 -i

schemas: all
	scripts/write_schemas.py build/bin
	scripts/write_slots.py
	client/web/with-packages npm run --silent generate

clips: $(CLIPS)

config/clips/%.bvh:
	@test -f $(ASSIMP_CLIPS)/$*.bvh || scripts/install-packages demo
	@mkdir -p $(@D)
	cp $(ASSIMP_CLIPS)/$*.bvh $@

clean:
	rm -rf build
