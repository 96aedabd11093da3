// An emulated card: checked memory, and threads that run in turn.
#pragma once
#include <stddef.h>

#include "dialect.h"

namespace card {
// The first fault is printed, and stays.
void fault(const char *what);
bool faulted();

void *allocate(size_t bytes);
void release(void *memory);
bool holds(const void *memory, size_t bytes);
void upload(void *to, const void *from, size_t bytes);
void download(void *to, const void *from, size_t bytes);

constexpr unsigned mostThreads = 1024;
void run(const Kernel &kernel, Dim grid, unsigned threads, const unsigned long *words);
} // namespace card
