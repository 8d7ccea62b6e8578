// Visits each point's neighbours in a kernel of one's own, in a stream of one's own.
#include <iostream>
#include <riada/neighbors.hpp>

__global__ void sum_weights(riada::NeighborView view, double* sums) {
  const std::size_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= view.size()) return;
  const int point = view.point_at(rank);
  double sum = 0;
  view.for_each_neighbor(point, [&](int, const riada::Vector& apart) {
    sum += 1 / norm3d(apart[0], apart[1], apart[2]);
  });
  sums[point] = sum;
}

int main() {
  constexpr int count = 1000;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreate(&stream) != cudaSuccess) {
    std::cout << "There is no GPU\n";
    return 0;
  }
  float3* points = nullptr;
  double* sums = nullptr;
  cudaMallocManaged(&points, count * sizeof(float3));
  cudaMallocManaged(&sums, count * sizeof(double));
  for (int i = 0; i < count; ++i) points[i] = make_float3(i % 10, i / 10 % 10, i / 100);

  riada::NeighborOptions options;
  options.radius = 1.2;
  options.backend = riada::Backend::cuda;
  options.stream = stream;
  const riada::NeighborIndex index({&points->x, count, 3}, options);
  sum_weights<<<count / 128 + 1, 128, 0, stream>>>(index.view(), sums);
  cudaStreamSynchronize(stream);
  std::cout << "A corner's sum is " << sums[0] << ", and an inner point's " << sums[555] << "\n";
  return sums[0] == 3 && sums[555] == 6 ? 0 : 1;
}
