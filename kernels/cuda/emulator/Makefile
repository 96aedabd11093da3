# make OUT=FOLDER builds the emulated driver there. It is for tests, never for a release.

CXXFLAGS := -std=c++17 -fPIC -fvisibility=hidden -ffp-contract=off -Wall -Werror -Wno-unknown-pragmas -Wno-sign-compare
CHECKS := -fsanitize=thread,bounds --param tsan-instrument-func-entry-exit=0

# Where the rest is built, if several sets of kernels share it.
CARD := $(OUT)

$(OUT)/libcuda.so.1: $(OUT)/kernels.o $(CARD)/card.o $(CARD)/driver.o
	$(CXX) -shared -Wl,-soname,libcuda.so.1,-Bsymbolic,-z,defs $^ -o $@

$(OUT)/kernels.o: kernels.cc dialect.h $(wildcard ../*.cu ../*.cuh) | $(OUT)
	$(CXX) $(CXXFLAGS) -O1 $(CHECKS) -c $< -o $@

$(OUT)/%.o: %.cc card.h dialect.h | $(OUT)
	$(CXX) $(CXXFLAGS) -O2 -U_FORTIFY_SOURCE -c $< -o $@

$(OUT):
	mkdir -p $@
