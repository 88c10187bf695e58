// A libhsa-runtime64.so.1 with imaginary GPUs, so that AMD's real libamdhip64 runs on any machine.
// Memory is the host's, a queue is a thread, and a kernel is its bitcode, compiled for the host.
#pragma once
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <chrono>
#include <cstring>
#include <functional>
#include <string>

#include "../launch.h"

constexpr hsa_status_t OK = HSA_STATUS_SUCCESS;
constexpr size_t MEMORY = size_t{8} << 30, PAGE = 4096;

// The GPUs are the agents after this one.
constexpr hsa_agent_t CPU{1};
std::string arch();

// A pool's handle is its agent's, times POOLS, plus its kind.
enum PoolKind : uint64_t { FINE, COARSE, GROUP, POOLS };
size_t memory_in_use(hsa_agent_t agent);

template <class T> hsa_status_t put(void* to, const T& value) { return memcpy(to, &value, sizeof value), OK; }
inline uint64_t now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

int64_t value_of(hsa_signal_t signal);
bool holds(int64_t value, uint32_t condition, int64_t other);
// Tests again at each change of the signal, and now and then, since a kernel's stores wake nobody.
void wait_on(hsa_signal_t signal, const std::function<bool()>& test);
void complete(hsa_signal_t signal, uint64_t start);
// Does the work once the signals have fallen to zero, then completes 'done'.
hsa_status_t after(uint32_t count, const hsa_signal_t* signals, hsa_signal_t done, std::function<void()> work);

// False if the name is none of the kernels that libamdhip64 brings.
bool run_runtime_kernel(const std::string& name, const void* arguments);
// False if the kernel trapped.
bool dispatch(const hsa_kernel_dispatch_packet_t& packet, bool cooperative);
