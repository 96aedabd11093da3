// The real kernels. Built with -fsanitize=thread, but linked without its library, they
// report every load and store to card.cc.
#include <utility>

#include "dialect.h"

#include "../kernels.cu"

// Each argument comes in the low bytes of a word.
template <class T> __attribute__((no_sanitize_thread, noinline)) T argument(const unsigned long *word) {
  T value;
  __builtin_memcpy(&value, word, sizeof value);
  return value;
}

template <class... T, size_t... i> void call(void (*kernel)(T...), const unsigned long *words, std::index_sequence<i...>) {
  kernel(argument<T>(words + i)...);
}

template <class... T> constexpr size_t parameters(void (*)(T...)) { return sizeof...(T); }

#define ENTRY(f)                                                                                                       \
  {#f, parameters(f), [](const unsigned long *words) { call(f, words, std::make_index_sequence<parameters(f)>()); }}

const Kernel kernels[] = {
    ENTRY(histograms), ENTRY(rfdna), ENTRY(assemble), ENTRY(screen),
    ENTRY(standardize), ENTRY(project), ENTRY(placeVectors), ENTRY(rankVectors),
    ENTRY(placeStoredHistograms), ENTRY(placeQueryHistograms), ENTRY(screenInseparable), ENTRY(rankDivergent),
    ENTRY(tightDivergences), ENTRY(looseDivergences),
    ENTRY(gather), ENTRY(rankRivals), ENTRY(pairDistances), ENTRY(shapePulls), ENTRY(relevanceGradient),
    ENTRY(movePrototypes),
    {},
};
