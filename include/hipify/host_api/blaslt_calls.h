// cuBLASLt's calls, with the attributes and the Init forms that hipBLASLt lacks.
#ifndef HIPIFY_HOST_API_BLASLT_CALLS_H
#define HIPIFY_HOST_API_BLASLT_CALLS_H
#ifdef __cplusplus

#include "blaslt_descriptors.h"
#include "versions.h"

#define HIPIFY_BLASLT_OWN(Type, id) HIPIFY_ENUMERATOR(Type, ::hipify::detail::blaslt::id)
#define HIPIFY_BLASLT_MATMUL_DESC_COMPUTE_TYPE HIPIFY_BLASLT_OWN(hipblasLtMatmulDescAttributes_t, compute_type)
#define HIPIFY_BLASLT_MATMUL_DESC_SCALE_TYPE HIPIFY_BLASLT_OWN(hipblasLtMatmulDescAttributes_t, data_type)
// These only permit less precision, or narrow the choice among NVIDIA's kernels. They are stored.
#define HIPIFY_BLASLT_MATMUL_DESC_FAST_ACCUM HIPIFY_BLASLT_OWN(hipblasLtMatmulDescAttributes_t, first_hint)
#define HIPIFY_BLASLT_MATMUL_DESC_SM_COUNT_TARGET HIPIFY_BLASLT_OWN(hipblasLtMatmulDescAttributes_t, first_hint + 1)
#define HIPIFY_BLASLT_PREFERENCE(place) HIPIFY_BLASLT_OWN(hipblasLtMatmulPreferenceAttributes_t, first_hint + place)
#define HIPIFY_BLASLT_MATMUL_PREF_MAX_WAVES_COUNT HIPIFY_BLASLT_PREFERENCE(0)
#define HIPIFY_BLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES HIPIFY_BLASLT_PREFERENCE(1)
#define HIPIFY_BLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES HIPIFY_BLASLT_PREFERENCE(2)
#define HIPIFY_BLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES HIPIFY_BLASLT_PREFERENCE(3)
#define HIPIFY_BLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES HIPIFY_BLASLT_PREFERENCE(4)

extern "C++" {
namespace hipify {
namespace detail {
namespace blaslt {

// cuBLASLt takes a cuBLAS handle too. On ROCm that is another structure, so one of hipBLASLt's goes with it.
struct Handles {
  std::mutex lock;
  std::set<hipblasLtHandle_t> created;
  std::map<std::pair<hipblasLtHandle_t, int>, hipblasLtHandle_t> by_other_and_device;
};

__attribute__((visibility("default"))) inline Handles& handles() {
  static Handles* const all = new Handles;
  return *all;
}

inline hipblasStatus_t make_light(hipblasLtHandle_t& handle) {
  int device;
  const std::lock_guard<std::mutex> guard(handles().lock);
  if (handles().created.count(handle)) return HIPBLAS_STATUS_SUCCESS;
  if (!handle || hipGetDevice(&device) != hipSuccess) return HIPBLAS_STATUS_NOT_INITIALIZED;
  hipblasLtHandle_t& light = handles().by_other_and_device[std::make_pair(handle, device)];
  const hipblasStatus_t status = light ? HIPBLAS_STATUS_SUCCESS : hipblasLtCreate(&light);
  handle = light;
  return status;
}

inline hipblasStatus_t first_failure(std::initializer_list<hipblasStatus_t> statuses) {
  for (const hipblasStatus_t status : statuses) {
    if (status) return status;
  }
  return HIPBLAS_STATUS_SUCCESS;
}

inline Record product(hipblasComputeType_t compute, hipDataType scale) {
  return {{compute_type, value_of(compute)}, {data_type, value_of(scale)}};
}

inline Record layout(hipDataType type, uint64_t rows, uint64_t columns, int64_t stride) {
  return {{data_type, value_of(type)},
          {row_count, value_of(rows, 8)},
          {column_count, value_of(columns, 8)},
          {leading, value_of(stride, 8)}};
}

typedef Made<hipblasLtMatmulDescOpaque_t> Product;
typedef Made<hipblasLtMatrixLayoutOpaque_t> Layout;

}  // namespace blaslt
}  // namespace detail
}  // namespace hipify

namespace hipify_lt = hipify::detail::blaslt;

inline size_t hipify_blasLtGetVersion() { return HIPIFY_BLAS_VERSION; }

inline hipblasStatus_t hipify_blasLtCreate(hipblasLtHandle_t* handle) {
  const hipblasStatus_t status = hipblasLtCreate(handle);
  const std::lock_guard<std::mutex> guard(hipify_lt::handles().lock);
  if (!status) hipify_lt::handles().created.insert(*handle);
  return status;
}

inline hipblasStatus_t hipify_blasLtDestroy(hipblasLtHandle_t handle) {
  const std::lock_guard<std::mutex> guard(hipify_lt::handles().lock);
  hipify_lt::handles().created.erase(handle);
  return hipblasLtDestroy(handle);
}

inline hipblasStatus_t hipify_blasLtMatmulDescCreate(hipblasLtMatmulDesc_t* descriptor, hipblasComputeType_t compute,
                                                     hipDataType scale) {
  return hipify_lt::create(descriptor, hipify_lt::product(compute, scale));
}

inline hipblasStatus_t hipify_blasLtMatmulDescInit(hipblasLtMatmulDesc_t descriptor, hipblasComputeType_t compute,
                                                   hipDataType scale) {
  return hipify_lt::init(descriptor, hipify_lt::product(compute, scale));
}

inline hipblasStatus_t hipify_blasLtMatmulDescDestroy(hipblasLtMatmulDesc_t descriptor) {
  return hipify_lt::destroy(descriptor);
}

inline hipblasStatus_t hipify_blasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t* descriptor) {
  return hipify_lt::create(descriptor, {});
}

inline hipblasStatus_t hipify_blasLtMatmulPreferenceInit(hipblasLtMatmulPreference_t descriptor) {
  return hipify_lt::init(descriptor, {});
}

inline hipblasStatus_t hipify_blasLtMatmulPreferenceDestroy(hipblasLtMatmulPreference_t descriptor) {
  return hipify_lt::destroy(descriptor);
}

inline hipblasStatus_t hipify_blasLtMatrixLayoutInit(hipblasLtMatrixLayout_t descriptor, hipDataType type,
                                                     uint64_t rows, uint64_t columns, int64_t leading) {
  return hipify_lt::init(descriptor, hipify_lt::layout(type, rows, columns, leading));
}

inline hipblasStatus_t hipify_blasLtMatrixTransformDescInit(hipblasLtMatrixTransformDesc_t descriptor,
                                                            hipDataType scale) {
  return hipify_lt::init(descriptor, {{hipify_lt::data_type, hipify_lt::value_of(scale)}});
}

#define HIPIFY_BLASLT_ATTRIBUTES(Kind, Attribute, is_enumerator, unset)                                         \
  inline hipblasStatus_t hipify_blasLt##Kind##SetAttribute(hipblasLt##Kind##_t descriptor, Attribute attribute, \
                                                           const void* value, size_t size) {                    \
    return hipify_lt::set(descriptor, attribute, value, size, is_enumerator);                                   \
  }                                                                                                             \
  inline hipblasStatus_t hipify_blasLt##Kind##GetAttribute(hipblasLt##Kind##_t descriptor, Attribute attribute, \
                                                           void* value, size_t size, size_t* used) {            \
    return hipify_lt::get(descriptor, attribute, value, size, used, hipify_lt::unset);                          \
  }
HIPIFY_BLASLT_ATTRIBUTES(MatmulDesc, hipblasLtMatmulDescAttributes_t, true,
                         value_of(0, attribute == HIPIFY_BLASLT_MATMUL_DESC_FAST_ACCUM ? 1 : 4))
HIPIFY_BLASLT_ATTRIBUTES(MatmulPreference, hipblasLtMatmulPreferenceAttributes_t, false,
                         value_of(attribute == HIPIFY_BLASLT_MATMUL_PREF_MAX_WAVES_COUNT ? 0 : 256))
HIPIFY_BLASLT_ATTRIBUTES(MatrixLayout, hipblasLtMatrixLayoutAttribute_t,
                         attribute != HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, value_of(0))
HIPIFY_BLASLT_ATTRIBUTES(MatrixTransformDesc, hipblasLtMatrixTransformDescAttributes_t, true, value_of(0))
#undef HIPIFY_BLASLT_ATTRIBUTES

inline hipblasStatus_t hipify_blasLtMatmulAlgoGetHeuristic(
    hipblasLtHandle_t handle, hipblasLtMatmulDesc_t descriptor, hipblasLtMatrixLayout_t a_layout,
    hipblasLtMatrixLayout_t b_layout, hipblasLtMatrixLayout_t c_layout, hipblasLtMatrixLayout_t d_layout,
    hipblasLtMatmulPreference_t preference, int wanted, hipblasLtMatmulHeuristicResult_t results[], int* found) {
  const hipify_lt::Product plan(descriptor);
  const hipify_lt::Layout a(a_layout), b(b_layout), c(c_layout), d(d_layout);
  const hipify_lt::Made<hipblasLtMatmulPreferenceOpaque_t> wishes(preference);
  const hipblasStatus_t status = hipify_lt::first_failure(
      {hipify_lt::make_light(handle), plan.status, a.status, b.status, c.status, d.status, wishes.status});
  return status ? status : hipblasLtMatmulAlgoGetHeuristic(handle, plan, a, b, c, d, wishes, wanted, results, found);
}

inline hipblasStatus_t hipify_blasLtMatmul(
    hipblasLtHandle_t handle, hipblasLtMatmulDesc_t descriptor, const void* alpha, const void* a_data,
    hipblasLtMatrixLayout_t a_layout, const void* b_data, hipblasLtMatrixLayout_t b_layout, const void* beta,
    const void* c_data, hipblasLtMatrixLayout_t c_layout, void* d_data, hipblasLtMatrixLayout_t d_layout,
    const hipblasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_size, hipStream_t stream) {
  const hipify_lt::Product plan(descriptor);
  const hipify_lt::Layout a(a_layout), b(b_layout), c(c_layout), d(d_layout);
  const hipblasStatus_t status =
      hipify_lt::first_failure({hipify_lt::make_light(handle), plan.status, a.status, b.status, c.status, d.status});
  if (status) return status;
  float scalars[2];
  if (plan.has_half_scalars && alpha && beta) {
    int32_t mode = 0;
    size_t used;
    (void)hipblasLtMatmulDescGetAttribute(plan, HIPBLASLT_MATMUL_DESC_POINTER_MODE, &mode, sizeof mode, &used);
    if (mode != HIPBLASLT_POINTER_MODE_HOST) return HIPBLAS_STATUS_NOT_SUPPORTED;
    scalars[0] = __half2float(*static_cast<const __half*>(alpha)), alpha = &scalars[0];
    scalars[1] = __half2float(*static_cast<const __half*>(beta)), beta = &scalars[1];
  }
  return hipblasLtMatmul(handle, plan, alpha, a_data, a, b_data, b, beta, c_data, c, d_data, d, algorithm, workspace,
                         workspace_size, stream);
}

inline hipblasStatus_t hipify_blasLtMatrixTransform(
    hipblasLtHandle_t handle, hipblasLtMatrixTransformDesc_t descriptor, const void* alpha, const void* a_data,
    hipblasLtMatrixLayout_t a_layout, const void* beta, const void* b_data, hipblasLtMatrixLayout_t b_layout,
    void* c_data, hipblasLtMatrixLayout_t c_layout, hipStream_t stream) {
  const hipify_lt::Made<hipblasLtMatrixTransformDescOpaque_t> plan(descriptor);
  const hipify_lt::Layout a(a_layout), b(b_layout), c(c_layout);
  const hipblasStatus_t status =
      hipify_lt::first_failure({hipify_lt::make_light(handle), plan.status, a.status, b.status, c.status});
  if (status) return status;
  return hipblasLtMatrixTransform(handle, plan, alpha, a_data, a, beta, b_data, b, c_data, c, stream);
}
}

#endif
#endif
