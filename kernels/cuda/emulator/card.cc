#include "card.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <vector>

extern char __start_emulated_shared[], __stop_emulated_shared[];

namespace {

// Threads are fibers, which run in a shuffled order until each waits for others.
enum State { running, atBarrier, atShuffle, ended };
constexpr unsigned warpSize = 32, stackBytes = 1 << 16;

struct Fiber {
  void *resume[5];
  char *stack;
  State state;
  double sent, received;
  int apart;
} fibers[card::mostThreads], scheduler;

struct {
  const Kernel *kernel;
  const unsigned long *words;
  Dim grid, block;
  int thread = -1; // none, between kernels
  bool vote, votes;
} now;

// The moment moves on at each launch, block and barrier.
unsigned long moment = 1, launchStart, blockStart;
bool hasFaulted;

__attribute__((noipa)) void jump(Fiber &to) { __builtin_longjmp(to.resume, 1); }

// Unlike swapcontext, this makes no system call. noipa stops callers from keeping registers across it.
__attribute__((noipa)) void pass(Fiber &from, Fiber &to) {
  if (!__builtin_setjmp(from.resume))
    jump(to);
}

void wait(State state) {
  Fiber &f = fibers[now.thread];
  f.state = state;
  pass(f, scheduler);
}

void fault(const char *what) {
  if (!hasFaulted && now.kernel)
    fprintf(stderr, "emulated GPU: %s in %s, block (%u, %u), thread %d\n", what, now.kernel->name, now.block.x,
            now.block.y, now.thread);
  else if (!hasFaulted)
    fprintf(stderr, "emulated GPU: %s\n", what);
  hasFaulted = true;
  if (now.thread >= 0)
    wait(ended); // and no thread runs again
}

void runThreads() {
  for (;;) {
    now.kernel->run(now.words);
    wait(ended);
  }
}

__attribute__((noipa)) void start(Fiber &f) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {f.stack = new char[stackBytes], 0, stackBytes};
  makecontext(&context, runThreads, 0);
  setcontext(&context);
}

__attribute__((noipa)) void runUntilItWaits(int thread) {
  now.thread = thread;
  if (!__builtin_setjmp(scheduler.resume))
    fibers[thread].stack ? jump(fibers[thread]) : start(fibers[thread]);
  now.thread = -1;
}

// Lets some threads go on if all of them are in one state.
bool resume(Fiber *first, unsigned count, State state) {
  const auto waits = [&](Fiber &f) { return f.state == state; };
  if (!std::all_of(first, first + count, waits))
    return false;
  for (unsigned i = 0; i < count; i++)
    first[i].state = running, first[i].received = first[i ^ first[i].apart].sent;
  return true;
}

void runBlock(const std::vector<int> &order) {
  const unsigned threads = order.size();
  blockStart = ++moment;
  for (int thread : order)
    fibers[thread].state = running;
  while (!hasFaulted) {
    for (int thread : order)
      if (fibers[thread].state == running && !hasFaulted)
        runUntilItWaits(thread);
    bool shuffled = false;
    for (unsigned first = 0; first < threads; first += warpSize)
      shuffled |= resume(fibers + first, warpSize, atShuffle);
    if (shuffled)
      continue;
    if (resume(fibers, threads, ended))
      return;
    if (!resume(fibers, threads, atBarrier))
      fault("a barrier or shuffle that only some threads reach");
    now.vote = now.votes, now.votes = false, moment++;
  }
}

// The last write, and the reads since, of four bytes.
constexpr int several = -1;
struct Touch {
  unsigned long time : 48;
  int thread : 15;
  bool atomic : 1;
};
struct Cell {
  Touch write, read;
};

struct Region {
  size_t bytes;
  std::vector<Cell> cells;
  explicit Region(size_t bytes) : bytes(bytes), cells(bytes / 4 + 1) {}
};
std::map<const char *, Region, std::greater<>> allocations;
Region shared(__stop_emulated_shared - __start_emulated_shared);

// Returns the first cell of some bytes that lie within one allocation.
Cell *allocatedCells(const void *memory, size_t bytes) {
  const char *at = static_cast<const char *>(memory);
  const auto found = allocations.lower_bound(at);
  if (found == allocations.end() || size_t(at - found->first) + bytes > found->second.bytes)
    return nullptr;
  return &found->second.cells[(at - found->first) / 4];
}

enum Access { reads, writes, adds };

void check(const void *memory, size_t bytes, Access access) {
  const char *at = static_cast<const char *>(memory);
  if (size_t(at - fibers[now.thread].stack) < stackBytes)
    return;
  const bool isShared = size_t(at - __start_emulated_shared) < shared.bytes;
  Cell *cell = isShared ? &shared.cells[(at - __start_emulated_shared) / 4] : allocatedCells(at, bytes);
  if (!cell)
    fault("an access out of bounds");
  // Nothing orders two blocks of a launch, nor two threads between barriers.
  const auto byOtherBlock = [&](Touch t) { return !isShared && t.time >= launchStart && t.time < blockStart; };
  const auto byOtherThread = [&](Touch t) { return t.time == moment && t.thread != now.thread; };
  for (Cell *end = cell + (bytes + 3) / 4; cell < end; cell++) {
    if (access != writes && cell->write.time < (isShared ? blockStart : 1))
      fault("a read of unwritten memory");
    const bool afterWrite = byOtherBlock(cell->write) || byOtherThread(cell->write);
    const bool afterRead = byOtherBlock(cell->read) || byOtherThread(cell->read);
    if ((afterWrite && !(access == adds && cell->write.atomic)) || (afterRead && access != reads))
      fault(isShared ? "a race on shared memory" : "a race on global memory");
    Touch &last = access == reads ? cell->read : cell->write;
    if (!byOtherBlock(last))
      last = {moment, byOtherThread(last) ? several : now.thread, access == adds};
  }
}

// g++ takes 16 bytes at once from a type that is aligned to 8.
void checkAligned(const void *memory, size_t bytes, Access access) {
  if (size_t(memory) % std::min<size_t>(bytes, 8))
    fault("a misaligned access");
  check(memory, bytes, access);
}

} // namespace

Dim emulatedThread() { return {unsigned(now.thread), 0}; }
Dim emulatedBlock() { return now.block; }
Dim emulatedGrid() { return now.grid; }

int __syncthreads_or(int vote) {
  now.votes |= vote;
  wait(atBarrier);
  return now.vote;
}

double __shfl_xor_sync(unsigned mask, double value, int apart) {
  if (mask != 0xffffffff)
    fault("a shuffle of part of a warp, which is not emulated,");
  Fiber &f = fibers[now.thread];
  f.sent = value, f.apart = apart;
  wait(atShuffle);
  return f.received;
}

double __shfl_sync(unsigned mask, double value, int member) {
  return __shfl_xor_sync(mask, value, (member ^ now.thread) % warpSize);
}

void atomicAdd(unsigned *counter, unsigned value) {
  check(counter, sizeof *counter, adds);
  *counter += value;
}

// What the sanitizers' instrumentation calls.
extern "C" {
#define CHECK_SIZE(bytes)                                                                                              \
  void __tsan_read##bytes(void *memory) { checkAligned(memory, bytes, reads); }                                        \
  void __tsan_write##bytes(void *memory) { checkAligned(memory, bytes, writes); }
CHECK_SIZE(1) CHECK_SIZE(2) CHECK_SIZE(4) CHECK_SIZE(8) CHECK_SIZE(16)
void __tsan_read_range(void *memory, size_t bytes) { check(memory, bytes, reads); }
void __tsan_write_range(void *memory, size_t bytes) { check(memory, bytes, writes); }
void __tsan_init() {}
void __ubsan_handle_out_of_bounds(void *, void *) { fault("an index out of bounds"); }
}

namespace card {

void fault(const char *what) { ::fault(what); }
bool faulted() { return hasFaulted; }

void *allocate(size_t bytes) {
  constexpr size_t gap = 4096; // so that an overrun does not land in the next allocation
  char *memory = static_cast<char *>(malloc(bytes + gap));
  allocations.emplace(memory, bytes);
  return memory;
}

void release(void *memory) {
  allocations.erase(static_cast<char *>(memory));
  free(memory);
}

bool holds(const void *memory, size_t bytes) { return allocatedCells(memory, bytes); }

void upload(void *to, const void *from, size_t bytes) {
  std::fill_n(allocatedCells(to, bytes), (bytes + 3) / 4, Cell{{++moment}});
  memcpy(to, from, bytes);
}

void download(void *to, const void *from, size_t bytes) {
  const Cell *cells = allocatedCells(from, bytes);
  if (std::any_of(cells, cells + bytes / 4, [](Cell c) { return c.write.time == 0; }))
    fault("a download of unwritten memory");
  memcpy(to, from, bytes);
}

void run(const Kernel &kernel, Dim grid, unsigned threads, const unsigned long *words) {
  static std::mt19937 random;
  std::vector<int> order(threads);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  now = {&kernel, words, grid};
  launchStart = ++moment;
  for (now.block.y = 0; now.block.y < grid.y; now.block.y++)
    for (now.block.x = 0; now.block.x < grid.x; now.block.x++)
      runBlock(order);
  now = {};
}

} // namespace card
