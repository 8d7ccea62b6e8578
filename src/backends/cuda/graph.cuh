#pragma once

#include <functional>

#include "neighbors/cuda_support.cuh"
#include "program/program.hpp"

namespace riada {

using GraphExec = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// Records steps as one graph, in which loops and conditions are nodes that read their flags from
/// `globals`. `enqueue` puts a step that has no body into `stream`.
GraphExec record_graph(const std::vector<Program::Step>& steps, const float* globals,
                       cudaStream_t stream,
                       const std::function<void(const Program::Step&)>& enqueue);

}  // namespace riada
