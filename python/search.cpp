#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <numeric>

#include "bindings.hpp"
#include "riada/neighbors.hpp"

#if RIADA_WITH_CUDA
#include <cuda_runtime.h>
#endif

// riada/search.py has checked each array's type, shape and device.
namespace riada {
namespace {

using Coordinates = nb::ndarray<nb::ro, nb::c_contig, nb::ndim<2>>;
using Batch = std::optional<nb::ndarray<const std::int32_t, nb::c_contig>>;
using Integers = nb::ndarray<std::int32_t, nb::c_contig>;
using Numbers = std::optional<nb::ndarray<nb::c_contig>>;

/// Makes a GPU the current one while it lives.
class OnGpu {
 public:
#if RIADA_WITH_CUDA
  explicit OnGpu(std::optional<int> gpu) {
    int current = 0;
    if (!gpu || cudaGetDevice(&current) != cudaSuccess) return;
    if (current != *gpu) before_ = current;
    cudaSetDevice(*gpu);
  }
  ~OnGpu() {
    if (before_) cudaSetDevice(*before_);
  }

 private:
  std::optional<int> before_;
#else
  explicit OnGpu(std::optional<int> /*gpu*/) {}
#endif
};

Points points_of(const Coordinates& array, const Batch& batch) {
  const auto dimensions = static_cast<int>(array.shape(1));
  const std::int32_t* const clouds = batch ? batch->data() : nullptr;
  if (array.dtype() == nb::dtype<float>())
    return {static_cast<const float*>(array.data()), array.shape(0), dimensions, clouds};
  return {static_cast<const double*>(array.data()), array.shape(0), dimensions, clouds};
}

NeighborIndex::Queries queries_of(const std::optional<Coordinates>& array, const Batch& batch) {
  return array ? std::optional(points_of(*array, batch)) : std::nullopt;
}

Reals reals_of(const Numbers& array) {
  if (!array) return {};
  if (array->dtype() == nb::dtype<float>()) return static_cast<float*>(array->data());
  return static_cast<double*>(array->data());
}

IndexKind index_named(const std::string& name) {
  for (const IndexKind kind : {IndexKind::automatic, IndexKind::grid, IndexKind::hash}) {
    if (name_of(kind) == name) return kind;
  }
  throw InputError("there is no index '" + name + "'; write auto, grid or hash");
}

class Index {
 public:
  Index(double radius, const Vector& periods, const std::string& kind, int threads,
        std::optional<int> gpu)
      : options_{radius,  periods, index_named(kind), gpu ? Backend::cuda : Backend::cpu,
                 nullptr, threads, no_signal},
        gpu_(gpu) {}

  ~Index() {
    const OnGpu on(gpu_);
    index_.reset();
  }

  /// `owner` keeps the stream alive.
  void use_stream(std::uintptr_t handle, nb::object owner) {
    options_.stream = reinterpret_cast<CUstream_st*>(handle);  // NOLINT(performance-no-int-to-ptr)
    const OnGpu on(gpu_);
    if (index_) index_->use_stream(options_.stream);
    stream_ = std::move(owner);
  }

  void update(const Coordinates& array, const Batch& batch) {
    const nb::gil_scoped_release released;
    const OnGpu on(gpu_);
    if (index_) return index_->update(points_of(array, batch));
    index_ = std::make_unique<NeighborIndex>(points_of(array, batch), options_);
  }

  /// Calls a member of the index without the GIL.
  template <class Member, class... Arguments>
  auto call(Member member, const Arguments&... arguments) {
    try {
      const nb::gil_scoped_release released;
      const OnGpu on(gpu_);
      return (*index_.*member)(arguments...);
    } catch (const RunError&) {
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      throw;
    }
  }

 private:
  NeighborOptions options_;
  std::optional<int> gpu_;
  nb::object stream_;
  std::unique_ptr<NeighborIndex> index_;
};

#if RIADA_WITH_CUDA
/// For libraries that do not let others write into their arrays.
auto empty_on_gpu(const std::vector<std::size_t>& shape, bool real, std::uint8_t bits, int gpu) {
  const OnGpu on(gpu);
  const std::size_t bytes =
      std::accumulate(shape.begin(), shape.end(), std::size_t{bits} / 8, std::multiplies());
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes + 1) != cudaSuccess) {
    cudaGetLastError();
    throw std::bad_alloc();
  }
  const nb::capsule owner(memory, [](void* owned) noexcept { cudaFree(owned); });
  const auto code = real ? nb::dlpack::dtype_code::Float : nb::dlpack::dtype_code::Int;
  return nb::ndarray<nb::array_api>(memory, shape.size(), shape.data(), owner, nullptr,
                                    {static_cast<std::uint8_t>(code), bits, 1},
                                    nb::device::cuda::value, gpu);
}

void wait_for_default_stream(int gpu) {
  const OnGpu on(gpu);
  const cudaError_t status = cudaStreamSynchronize(cudaStreamLegacy);
  if (status != cudaSuccess) throw RunError(std::string("CUDA: ") + cudaGetErrorString(status));
}
#endif

}  // namespace

void define_search(nb::module_& module) {
  using Queries = const std::optional<Coordinates>&;
  const auto count = [](Index& self, const Integers& counts, Queries queries, const Batch& batch) {
    self.call(&NeighborIndex::count, counts.data(), queries_of(queries, batch));
  };
  const auto prepare = [](Index& self, const nb::ndarray<std::int64_t, nb::c_contig>& offsets,
                          Queries queries, const Batch& batch, std::size_t entry_bytes) {
    return self.call(&NeighborIndex::prepare, offsets.data(), queries_of(queries, batch),
                     entry_bytes);
  };
  const auto fill = [](Index& self, const Integers& indices, const std::optional<Integers>& pairs,
                       const Numbers& distances, const Numbers& separations) {
    self.call(&NeighborIndex::fill, NeighborEntries{indices.data(), pairs ? pairs->data() : nullptr,
                                                    reals_of(distances), reals_of(separations)});
  };
  const auto statistics = [](Index& self) {
    const NeighborStatistics found = self.call(&NeighborIndex::statistics);
    return nb::make_tuple(name_of(found.index), found.memory_bytes, found.neighbors_per_point,
                          found.candidates_per_neighbor, found.collision_share);
  };
  const auto given = nb::arg().noconvert();  // A converted copy would not outlive the call.
  const auto optional = nb::arg().noconvert().none();
  nb::class_<Index>(module, "Index")
      .def(nb::init<double, Vector, std::string, int, std::optional<int>>(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg(), optional)
      .def("use_stream", &Index::use_stream, given, optional)
      .def("update", &Index::update, given, optional)
      .def("count", count, given, optional, optional)
      .def("prepare", prepare, given, optional, optional, given)
      .def("fill", fill, given, optional, optional, optional)
      .def("statistics", statistics);
#if RIADA_WITH_CUDA
  module.def("empty_on_gpu", empty_on_gpu);
  module.def("wait_for_default_stream", wait_for_default_stream, WithoutGil());
#endif
}

}  // namespace riada
