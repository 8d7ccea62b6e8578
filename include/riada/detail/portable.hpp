#pragma once

/// Marks a function that CUDA code and host code both call.
#ifdef __CUDACC__
#define RIADA_SHARED __host__ __device__ __forceinline__
#else
#define RIADA_SHARED inline
#endif

/// Goes before a short loop whose counter indexes an array that must stay in registers.
#if defined(__CUDA_ARCH__)
#define RIADA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define RIADA_UNROLL
#else
#define RIADA_UNROLL _Pragma("GCC unroll 16")
#endif
