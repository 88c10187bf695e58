// Shares a launch's blocks among threads of the CPU. They start in order, as on the GPU.
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "wavefront.h"

namespace {

// Below this many threads, waking a helper costs more than it saves.
constexpr u64 WORTH_SHARING = 1 << 14;

struct Job {
  Launch& launch;
  u64 blocks, helpers;
  std::atomic<u64> next{0};
  std::atomic<bool> trapped{false};

  void work() {
    for (u64 index; !trapped && (index = next++) < blocks;)
      if (!run_block(launch, index)) trapped = true;
  }
};

// Helpers stay, since each has a stack for every lane.
class Pool {
  std::mutex lock;
  std::condition_variable offered, finished;
  std::deque<Job*> jobs;
  u64 idle = 0;

  void serve() {
    for (std::unique_lock held(lock);; ++idle) {
      offered.wait(held, [&] { return !jobs.empty(); });
      Job& job = *jobs.front();
      jobs.pop_front();
      held.unlock(), job.work(), held.lock();
      if (!--job.helpers) finished.notify_all();
    }
  }

 public:
  void run(Job& job) {
    std::unique_lock held(lock);
    for (; idle < job.helpers; ++idle) std::thread(&Pool::serve, this).detach();
    idle -= job.helpers;
    jobs.insert(jobs.end(), job.helpers, &job);
    if (job.helpers) offered.notify_all();
    held.unlock(), job.work(), held.lock();
    finished.wait(held, [&] { return !job.helpers; });
  }
};

}  // namespace

bool wavefront_run(Launch& launch) {
  static Pool& pool = *new Pool;
  static const u64 cores = std::max(1u, std::thread::hardware_concurrency());
  const u64 blocks = launch.blocks_along(0) * launch.blocks_along(1) * launch.blocks_along(2);
  const bool is_large = blocks * launch.block[0] * launch.block[1] * launch.block[2] >= WORTH_SHARING;
  const u64 workers = launch.cooperative ? blocks : is_large ? std::min(blocks, cores) : 1;
  Job job{launch, blocks, workers ? workers - 1 : 0};
  pool.run(job);
  return !job.trapped;
}

// One wavefront of each block arrives. The argument is one less than their number.
INTRINSIC void amdgcn_ds_gws_barrier(u32 others, u32) {
  std::atomic<u64>& arrivals = current_launch().grid_arrivals;
  if (lane_id() != __builtin_ctzll(meet(0).active)) return;
  for (const u64 round = arrivals++ / (others + 1); arrivals / (others + 1) == round;) std::this_thread::yield();
}
