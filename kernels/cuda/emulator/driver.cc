// A libcuda.so.1 for tests, over the emulated card. It is stricter than the real one:
// a stream does nothing until it is waited for, freeing memory waits for nothing, and
// copies need pinned memory.
//
// Cards 0 and 1 work, card 2 has little memory, card 3 is lost at its third launch,
// card 4 spoils what is downloaded, and card 5 is too old for the kernels. An empty
// CUDA_VISIBLE_DEVICES hides them all. If EMULATED_GPU_LOG is set, each copy, launch
// and wait is printed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "card.h"

namespace {

enum Result {
  success,
  invalidValue,
  outOfMemory,
  notInitialized,
  noDevice = 100,
  invalidDevice,
  invalidImage = 200,
  invalidContext,
  noBinary = 209,
  notFound = 500,
  illegalAddress = 700,
  launchFailed = 719,
};

enum { smallCard = 2, lostCard, wrongCard, oldCard, cards };

struct Context {
  int card;
  size_t freeBytes = card == smallCard ? 1 << 20 : 1 << 30;
  long launches = 0;
  std::map<void *, size_t> allocations;
};
struct Stream {
  Context *context;
  std::vector<std::function<void()>> work;
};

std::mutex mutex;
bool initialized;
thread_local std::vector<Context *> current;
std::map<int, Context> primaryContexts;
std::map<const char *, size_t, std::greater<>> pinned;

Result health(const Context *context) {
  return card::faulted() ? illegalAddress : context->card == lostCard && context->launches >= 3 ? launchFailed : success;
}

// Makes a call that needs a context on this thread, and a card that works.
template <class Call> Result inContext(Call call) {
  std::lock_guard lock(mutex);
  return current.empty() ? invalidContext : health(current.back()) ? health(current.back()) : call();
}

Result enqueue(Stream *stream, bool valid, std::function<void()> work) {
  if (!valid || !stream)
    return invalidValue;
  if (stream->context != current.back())
    return invalidContext;
  stream->work.push_back(work);
  return success;
}

Result finish(Stream *stream) {
  for (const auto &work : stream->work)
    if (!health(stream->context))
      work();
  stream->work.clear();
  return health(stream->context);
}

void log(int card, const std::string &event) {
  if (getenv("EMULATED_GPU_LOG"))
    fprintf(stderr, "emulated GPU %d: %s\n", card, event.c_str());
}

bool isPinned(const void *memory, size_t bytes) {
  const char *at = static_cast<const char *>(memory);
  const auto found = pinned.lower_bound(at);
  return found != pinned.end() && size_t(at - found->first) + bytes <= found->second;
}

Result copy(Stream *stream, const char *way, const void *onCard, const void *onHost, size_t bytes, std::function<void()> move) {
  const auto valid = [=] { return card::holds(onCard, bytes) && isPinned(onHost, bytes); };
  return inContext([&] {
    return enqueue(stream, valid(), [=] {
      log(stream->context->card, way + std::to_string(bytes));
      valid() ? move() : card::fault("a copy of freed memory");
    });
  });
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

Result cuInit(unsigned flags) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  initialized = !visible || *visible;
  return flags ? invalidValue : initialized ? success : noDevice;
}

Result cuGetErrorString(Result result, const char **text) {
  static const std::map<Result, const char *> texts = {
      {invalidValue, "invalid argument"},
      {outOfMemory, "out of memory"},
      {noDevice, "no CUDA-capable device is detected"},
      {invalidDevice, "invalid device ordinal"},
      {invalidContext, "invalid device context"},
      {noBinary, "no kernel image is available for execution on the device"},
      {illegalAddress, "an illegal memory access was encountered"},
      {launchFailed, "unspecified launch failure"},
  };
  *text = texts.count(result) ? texts.at(result) : nullptr;
  return *text ? success : invalidValue;
}

Result cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return !initialized ? notInitialized : ordinal < 0 || ordinal >= cards ? invalidDevice : success;
}

Result cuDeviceGetName(char *name, int room, int device) {
  snprintf(name, room, "emulated GPU %d", device);
  return success;
}

Result cuDevicePrimaryCtxRetain(Context **context, int device) {
  std::lock_guard lock(mutex);
  *context = &primaryContexts.emplace(device, Context{device}).first->second;
  return success;
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  std::lock_guard lock(mutex);
  log(device, "release");
  return primaryContexts.erase(device) ? success : invalidContext;
}

Result cuCtxPushCurrent_v2(Context *context) {
  if (context)
    current.push_back(context);
  return context ? success : invalidContext;
}

Result cuCtxPopCurrent_v2(Context **context) {
  if (current.empty())
    return invalidContext;
  *context = current.back();
  current.pop_back();
  return success;
}

Result cuCtxCreate_v2(Context **context, unsigned, int device) { return cuCtxPushCurrent_v2(*context = new Context{device}); }

Result cuModuleLoadData(const Kernel **module, const unsigned *image) {
  constexpr unsigned fatbinMagic = 0xba55ed50;
  *module = kernels;
  return inContext([&] {
    return size_t(image) % 8 || *image != fatbinMagic ? invalidImage : current.back()->card == oldCard ? noBinary : success;
  });
}

Result cuModuleGetFunction(const Kernel **kernel, const Kernel *module, const char *name) {
  for (*kernel = module; (*kernel)->name && strcmp((*kernel)->name, name);)
    ++*kernel;
  return inContext([&] { return (*kernel)->name ? success : notFound; });
}

Result cuMemGetInfo_v2(size_t *free, size_t *total) {
  return inContext([&] {
    *total = Context{current.back()->card}.freeBytes, *free = current.back()->freeBytes;
    return success;
  });
}

Result cuMemAlloc_v2(void **memory, size_t bytes) {
  return inContext([&] {
    Context &context = *current.back();
    if (bytes == 0 || bytes > context.freeBytes)
      return bytes ? outOfMemory : invalidValue;
    context.freeBytes -= context.allocations[*memory = card::allocate(bytes)] = bytes;
    return success;
  });
}

Result cuMemFree_v2(void *memory) {
  return inContext([&] {
    const auto allocation = current.back()->allocations.extract(memory);
    if (!allocation)
      return invalidValue;
    current.back()->freeBytes += allocation.mapped();
    card::release(memory);
    return success;
  });
}

Result cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
  return inContext([&] {
    if (bytes == 0 || flags)
      return invalidValue;
    *memory = memset(malloc(bytes), 0xff, bytes);
    pinned[static_cast<char *>(*memory)] = bytes;
    return success;
  });
}

Result cuMemFreeHost(void *memory) {
  return inContext([&] {
    if (!pinned.erase(static_cast<char *>(memory)))
      return invalidValue;
    free(memory);
    return success;
  });
}

Result cuStreamCreate(Stream **stream, unsigned) {
  return inContext([&] {
    *stream = new Stream{current.back(), {}};
    return success;
  });
}

Result cuStreamSynchronize(Stream *stream) {
  return inContext([&] {
    const Result result = finish(stream);
    log(stream->context->card, "wait");
    return result;
  });
}

Result cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
  return copy(stream, "upload ", to, from, bytes, [=] { card::upload(to, from, bytes); });
}

Result cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, Stream *stream) {
  return copy(stream, "download ", from, to, bytes, [=] {
    card::download(to, from, bytes);
    if (stream->context->card == wrongCard)
      memset(to, 0, bytes);
  });
}

Result cuLaunchKernel(const Kernel *kernel, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned threads,
                      unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream *stream,
                      const unsigned long **arguments, void **extra) {
  return inContext([&] {
    const bool legal = gridX > 0 && gridX < 1u << 31 && gridY > 0 && gridY < 1 << 16 && threads <= card::mostThreads;
    const bool emulated = threads > 0 && threads % 32 == 0 && gridZ * blockY * blockZ == 1 && !sharedBytes && !extra;
    std::vector<unsigned long> words;
    for (int i = 0; i < kernel->parameters; i++)
      words.push_back(*arguments[i]);
    return enqueue(stream, legal && emulated, [=] {
      log(stream->context->card, kernel->name);
      stream->context->launches++;
      card::run(*kernel, {gridX, gridY}, threads, words.data());
    });
  });
}
}
