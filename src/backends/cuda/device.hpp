#pragma once

#include "riada/options.hpp"

namespace riada {

/// Makes this thread use the n-th GPU, counting on from the first after the last. Gives a number
/// that tells it from the GPUs of all machines, or 0 if there is none.
std::size_t choose_cuda_device(int nth);

/// The chosen GPU, or else the first, if it can run this build's code.
Device find_cuda_device();

}  // namespace riada
