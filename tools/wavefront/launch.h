// How a kernel is handed to the scheduler.
#pragma once
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>

// entries.py defines one for each kernel, as "kernel.NAME".
struct Kernel {
  void (*entry)(const void* arguments);
  bool lanes_meet;
};

struct Launch {
  const Kernel* kernel;
  const void* arguments;
  const void* packet;
  uint32_t grid[3], block[3];  // both in threads
  bool cooperative;            // all blocks run at once
  std::atomic<uint64_t> grid_arrivals{0};

  uint64_t blocks_along(int axis) const { return (uint64_t{grid[axis]} + block[axis] - 1) / block[axis]; }
};

// Runs every block. False if one trapped.
extern "C" __attribute__((visibility("default"))) bool wavefront_run(Launch& launch);

// Ends the program with the status that tells a gap in the model from a fault of the program.
[[noreturn]] inline void not_modelled(const char* what, const char* name = "") {
  fflush(stdout);
  fprintf(stderr, "not modelled: %s%s\n", what, name);
  _exit(97);
}
