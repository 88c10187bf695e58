// The kernels that libamdhip64 compiles for itself to copy, fill and wait. They carry no bitcode.
#include <algorithm>
#include <map>

#include "model.h"

namespace {

struct Copy {
  char *from, *to;
  uint64_t size;
  void run() const { memmove(to, from, size); }
};

struct Fill {
  char *to, *pattern;
  uint32_t count, unit;
  char* end;
  void run() const {
    const size_t size = end - to, first = std::min<size_t>(count * unit, size);
    memcpy(to, pattern, first);
    for (size_t done = first; done < size; done *= 2) memcpy(to + done, to, std::min(done, size - done));
  }
};

// One of the pointers is set, and says how wide the elements are.
struct FillRows {
  char *to[4], *pattern;
  uint32_t count;
  uint64_t offset, width, height, pitch;
  void run() const {
    const size_t log_unit = std::ranges::find_if(to, std::identity()) - to, unit = 1 << log_unit;
    for (uint64_t y = 0; y < height; ++y)
      for (uint64_t x = 0; x < width; ++x) memcpy(to[log_unit] + unit * (offset + y * pitch + x), pattern, unit * count);
  }
};

// Each side has the pitch of a row, the pitch of a slice and an offset.
template <bool aligned> struct CopyBox {
  char *from, *to;
  alignas(32) uint64_t a[4], b[4], size[4];
  void run() const {
    const uint64_t unit = aligned ? size[3] : 1;
    for (uint64_t z = 0; z < size[2]; ++z)
      for (uint64_t y = 0; y < size[1]; ++y)
        memmove(to + unit * (b[2] + y * b[0] + z * b[1]), from + unit * (a[2] + y * a[0] + z * a[1]), unit * size[0]);
  }
};

struct WriteValue {
  volatile uint32_t* narrow;
  volatile uint64_t* wide;
  uint64_t value;
  void run() const { narrow ? void(*narrow = value) : void(*wide = value); }
};

struct WaitForValue {
  volatile uint32_t* narrow;
  volatile uint64_t* wide;
  uint64_t value, comparison, mask;
  bool is_over() const {
    const uint64_t used = narrow ? uint32_t(mask) : mask, seen = (narrow ? *narrow : *wide) & used;
    const bool outcomes[] = {seen >= value, seen == value, (seen & value) != 0, (~(seen | value) & used) != 0};
    return outcomes[comparison & 3];
  }
  void run() const {
    while (!is_over()) usleep(100);
  }
};

template <class Arguments> void run(const void* segment) {
  Arguments arguments;
  memcpy(&arguments, segment, sizeof arguments);
  arguments.run();
}

// The model's fresh memory is an empty heap, and its grid barrier needs no setting up.
void nothing(const void*) {}

}  // namespace

bool run_runtime_kernel(const std::string& name, const void* arguments) {
  static const auto& kernels = *new std::map<std::string, void (*)(const void*)>{
      {"__amd_rocclr_copyBuffer", run<Copy>},
      {"__amd_rocclr_copyBufferRect", run<CopyBox<false>>},
      {"__amd_rocclr_copyBufferRectAligned", run<CopyBox<true>>},
      {"__amd_rocclr_fillBufferAligned", run<Fill>},
      {"__amd_rocclr_fillBufferAligned2D", run<FillRows>},
      {"__amd_rocclr_streamOpsWrite", run<WriteValue>},
      {"__amd_rocclr_streamOpsWait", run<WaitForValue>},
      {"__amd_rocclr_initHeap", nothing},
      {"__amd_rocclr_gwsInit", nothing},
  };
  const auto found = kernels.find(name);
  return found != kernels.end() && (found->second(arguments), true);
}
