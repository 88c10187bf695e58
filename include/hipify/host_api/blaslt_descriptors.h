// Keeps what a program has said about a cuBLASLt descriptor, and makes hipBLASLt's descriptor from that.
//
// A descriptor from a Create call is hipBLASLt's own, so code written for AMD can use it too. One from an Init
// call lies in the program's storage, is copied by value and is never destroyed. It holds a mark and the address
// of a record that never changes, and equal records are stored once.
#ifndef HIPIFY_HOST_API_BLASLT_DESCRIPTORS_H
#define HIPIFY_HOST_API_BLASLT_DESCRIPTORS_H
#ifdef __cplusplus

#include "blas_modes.h"
#include "blaslt.h"

extern "C++" {
#include <map>
#include <mutex>
#include <set>

namespace hipify {
namespace detail {
namespace blaslt {

// Values by attribute. None is longer than 8 bytes.
struct Value {
  uint64_t bits;
  size_t size;
  bool operator<(const Value& other) const { return bits != other.bits ? bits < other.bits : size < other.size; }
};
typedef std::map<int, Value> Record;

// The arguments of the Create calls, and the attributes that hipBLASLt doesn't have.
enum Own { first_own = 0x4000, compute_type = first_own, data_type, row_count, column_count, leading, first_hint };

inline Value value_of(uint64_t bits, size_t size = 4) { return Value{bits, size}; }

inline uint64_t bits_of(const Record& record, int attribute) {
  const auto found = record.find(attribute);
  return found == record.end() ? 0 : found->second.bits;
}

struct Shared {
  std::mutex lock;
  std::set<Record> records;
  // For descriptors from a Create call. The flag says that the types have been changed since.
  std::map<const void*, std::pair<Record, bool>> created;
};

// It is never freed, since a program's static objects may destroy descriptors at exit.
__attribute__((visibility("default"))) inline Shared& shared() {
  static Shared* const all = new Shared;
  return *all;
}

// No descriptor of hipBLASLt's starts with these bytes.
const uint64_t mark = 0xD35C71B70F1C5EEDull;

inline const Record* stored_in(const void* descriptor) {
  uint64_t words[2] = {0, 0};
  if (descriptor) memcpy(words, descriptor, sizeof words);
  return words[0] == mark ? reinterpret_cast<const Record*>(words[1]) : nullptr;
}

inline void store(void* descriptor, const Record& record) {
  const std::lock_guard<std::mutex> guard(shared().lock);
  const uint64_t words[2] = {mark, reinterpret_cast<uint64_t>(&*shared().records.insert(record).first)};
  memcpy(descriptor, words, sizeof words);
}

// hipBLASLt takes no half-precision alpha and beta, so such a product is computed and scaled in single precision.
inline bool has_half_scalars(const Record& record) { return bits_of(record, data_type) == HIP_R_16F; }

inline hipblasStatus_t create_product(hipblasLtMatmulDesc_t* made, const Record& record) {
  const auto compute = hipify_plain_compute_type(hipblasComputeType_t(bits_of(record, compute_type)));
  if (has_half_scalars(record) && compute == HIPBLAS_COMPUTE_16F) {
    return hipblasLtMatmulDescCreate(made, HIPBLAS_COMPUTE_32F, HIP_R_32F);
  }
  return hipblasLtMatmulDescCreate(made, compute, hipDataType(bits_of(record, data_type)));
}

// hipBLASLt's calls for one kind of descriptor.
template <class Opaque> struct Calls;

#define HIPIFY_BLASLT_CALLS(Kind, Attribute, creation)                                                         \
  template <> struct Calls<hipblasLt##Kind##Opaque_t> {                                                        \
    typedef hipblasLt##Kind##_t Descriptor;                                                                    \
    static hipblasStatus_t create(Descriptor* made, const Record& record) { return (void)record, creation; }   \
    static hipblasStatus_t destroy(Descriptor descriptor) { return hipblasLt##Kind##Destroy(descriptor); }     \
    static hipblasStatus_t set(Descriptor descriptor, int attribute, const void* value, size_t size) {         \
      return hipblasLt##Kind##SetAttribute(descriptor, Attribute(attribute), value, size);                     \
    }                                                                                                          \
    static hipblasStatus_t get(Descriptor descriptor, int attribute, void* value, size_t size, size_t* used) { \
      return hipblasLt##Kind##GetAttribute(descriptor, Attribute(attribute), value, size, used);               \
    }                                                                                                          \
  };
HIPIFY_BLASLT_CALLS(MatmulDesc, hipblasLtMatmulDescAttributes_t, create_product(made, record))
HIPIFY_BLASLT_CALLS(MatmulPreference, hipblasLtMatmulPreferenceAttributes_t, hipblasLtMatmulPreferenceCreate(made))
HIPIFY_BLASLT_CALLS(MatrixLayout, hipblasLtMatrixLayoutAttribute_t,
                    hipblasLtMatrixLayoutCreate(made, hipDataType(bits_of(record, data_type)),
                                                bits_of(record, row_count), bits_of(record, column_count),
                                                int64_t(bits_of(record, leading))))
HIPIFY_BLASLT_CALLS(MatrixTransformDesc, hipblasLtMatrixTransformDescAttributes_t,
                    hipblasLtMatrixTransformDescCreate(made, hipDataType(bits_of(record, data_type))))
#undef HIPIFY_BLASLT_CALLS

// hipBLASLt's descriptor for the length of one call.
template <class Opaque> class Made {
 public:
  hipblasStatus_t status = HIPBLAS_STATUS_SUCCESS;
  bool has_half_scalars = false;

  explicit Made(Opaque* descriptor) : descriptor_(descriptor) {
    if (const Record* record = stored_in(descriptor)) {
      make(*record);
      return;
    }
    const std::lock_guard<std::mutex> guard(shared().lock);
    const auto found = shared().created.find(descriptor);
    if (found == shared().created.end()) return;
    has_half_scalars = blaslt::has_half_scalars(found->second.first);
    if (found->second.second) make(found->second.first);
  }
  explicit Made(const Record& record) { make(record); }
  Made(const Made&) = delete;
  Made& operator=(const Made&) = delete;
  ~Made() {
    if (is_temporary_) (void)Calls<Opaque>::destroy(descriptor_);
  }
  operator Opaque*() const { return descriptor_; }

 private:
  void make(const Record& record) {
    has_half_scalars = blaslt::has_half_scalars(record);
    status = Calls<Opaque>::create(&descriptor_, record);
    is_temporary_ = status == HIPBLAS_STATUS_SUCCESS;
    for (auto entry = record.begin(); entry != record.lower_bound(first_own) && !status; ++entry) {
      status = Calls<Opaque>::set(descriptor_, entry->first, &entry->second.bits, entry->second.size);
    }
  }

  Opaque* descriptor_ = nullptr;
  bool is_temporary_ = false;
};

template <class Opaque> hipblasStatus_t init(Opaque* descriptor, const Record& record) {
  if (!descriptor) return HIPBLAS_STATUS_INVALID_VALUE;
  const hipblasStatus_t status = Made<Opaque>(record).status;
  if (!status) store(descriptor, record);
  return status;
}

template <class Opaque> hipblasStatus_t create(Opaque** descriptor, const Record& record) {
  if (!descriptor) return HIPBLAS_STATUS_INVALID_VALUE;
  const hipblasStatus_t status = Calls<Opaque>::create(descriptor, record);
  const std::lock_guard<std::mutex> guard(shared().lock);
  if (!status) shared().created[*descriptor] = std::make_pair(record, false);
  return status;
}

template <class Opaque> hipblasStatus_t destroy(Opaque* descriptor) {
  if (!descriptor) return HIPBLAS_STATUS_SUCCESS;
  const std::lock_guard<std::mutex> guard(shared().lock);
  shared().created.erase(descriptor);
  return Calls<Opaque>::destroy(descriptor);
}

// `is_enumerator` says that a value of 4 bytes is one. hipBLASLt stores any number there, unchecked.
template <class Opaque>
hipblasStatus_t set(Opaque* descriptor, int attribute, const void* buffer, size_t size, bool is_enumerator) {
  if (HIPIFY_IS_MISSING(attribute)) return HIPBLAS_STATUS_NOT_SUPPORTED;
  if (!descriptor || !buffer || !size) return HIPBLAS_STATUS_INVALID_VALUE;
  Value value = {0, size < 8 ? size : 8};
  memcpy(&value.bits, buffer, value.size);
  if (is_enumerator && size == 4 && HIPIFY_IS_MISSING(value.bits)) return HIPBLAS_STATUS_NOT_SUPPORTED;

  if (const Record* stored = stored_in(descriptor)) {
    Record record = *stored;
    record[attribute] = value;
    return init(descriptor, record);
  }
  if (attribute < first_own) {
    if (const hipblasStatus_t status = Calls<Opaque>::set(descriptor, attribute, buffer, size)) return status;
  }
  const bool is_type = attribute == compute_type || attribute == data_type;
  const std::lock_guard<std::mutex> guard(shared().lock);
  const auto found = shared().created.find(descriptor);
  if (found == shared().created.end()) return is_type ? HIPBLAS_STATUS_NOT_SUPPORTED : HIPBLAS_STATUS_SUCCESS;
  Record& record = found->second.first;
  found->second.second |= is_type && bits_of(record, attribute) != value.bits;
  record[attribute] = value;
  return HIPBLAS_STATUS_SUCCESS;
}

// `unset` is the value of one of our attributes that the program hasn't set.
template <class Opaque>
hipblasStatus_t get(Opaque* descriptor, int attribute, void* buffer, size_t size, size_t* used, Value unset) {
  if (HIPIFY_IS_MISSING(attribute)) return HIPBLAS_STATUS_NOT_SUPPORTED;
  if (attribute < first_own) {
    size_t unwanted;  // cuBLASLt needs no place for the size, and hipBLASLt does
    const Made<Opaque> made(descriptor);
    return made.status ? made.status : Calls<Opaque>::get(made, attribute, buffer, size, used ? used : &unwanted);
  }
  const std::lock_guard<std::mutex> guard(shared().lock);
  const auto found = shared().created.find(descriptor);
  const Record* record = found == shared().created.end() ? stored_in(descriptor) : &found->second.first;
  if (!record && attribute < first_hint) return HIPBLAS_STATUS_NOT_SUPPORTED;
  const Value value = record && record->count(attribute) ? record->at(attribute) : unset;
  if (size ? !buffer || size < value.size : !used) return HIPBLAS_STATUS_INVALID_VALUE;
  if (size) memcpy(buffer, &value.bits, value.size);
  if (used) *used = value.size;
  return HIPBLAS_STATUS_SUCCESS;
}

}  // namespace blaslt
}  // namespace detail
}  // namespace hipify
}

#endif
#endif
