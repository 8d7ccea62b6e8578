#include "backends/cuda/graph.cuh"

#if CUDART_VERSION < 13000  // CUDA 13 gave the plain name to the form that takes edge data.
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#endif

namespace riada {
namespace {

__global__ void set_condition(cudaGraphConditionalHandle handle, const float* flag, bool enter_if) {
  cudaGraphSetConditional(handle, (*flag != 0) == enter_if);
}

struct Recorder {
  const float* globals;
  cudaStream_t stream;
  const std::function<void(const Program::Step&)>& enqueue;

  using Nodes = std::vector<cudaGraphNode_t>;

  /// Adds what `work` enqueues to `graph`, after `nodes`, and returns the last that it added.
  Nodes capture(cudaGraph_t graph, const Nodes& nodes, const std::function<void()>& work) const {
    check(cudaStreamBeginCaptureToGraph(stream, graph, nodes.data(), nullptr, nodes.size(),
                                        cudaStreamCaptureModeThreadLocal));
    work();
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* last = nullptr;
    std::size_t count = 0;
    check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &last, nullptr, &count));
    Nodes result(last, last + count);
    check(cudaStreamEndCapture(stream, &graph));
    return result;
  }

  Nodes add_conditional(cudaGraph_t graph, Nodes nodes, const Program::Step& step) const {
    const bool loops = step.kind == Program::Step::Kind::repeat_until;
    cudaGraphConditionalHandle handle{};
    check(cudaGraphConditionalHandleCreate(&handle, graph));
    const auto decide = [&] {
      set_condition<<<1, 1, 0, stream>>>(handle, globals + step.word, !loops);
    };
    nodes = capture(graph, nodes, decide);

    cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
    parameters.conditional.handle = handle;
    parameters.conditional.type = loops ? cudaGraphCondTypeWhile : cudaGraphCondTypeIf;
    parameters.conditional.size = 1;
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddNode(&node, graph, nodes.data(), nullptr, nodes.size(), &parameters));
    cudaGraph_t body = parameters.conditional.phGraph_out[0];
    const Nodes end = add_steps(body, step.body);
    if (loops) capture(body, end, decide);
    return {node};
  }

  Nodes add_steps(cudaGraph_t graph, const std::vector<Program::Step>& steps) const {
    Nodes nodes;
    for (const Program::Step& step : steps) {
      nodes = step.body.empty() ? capture(graph, nodes, [&] { enqueue(step); })
                                : add_conditional(graph, nodes, step);
    }
    return nodes;
  }
};

}  // namespace

GraphExec record_graph(const std::vector<Program::Step>& steps, const float* globals,
                       cudaStream_t stream,
                       const std::function<void(const Program::Step&)>& enqueue) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0));
  const Owned<cudaGraph_t, cudaGraphDestroy> owner(graph);
  Recorder{globals, stream, enqueue}.add_steps(graph, steps);
  cudaGraphExec_t ready = nullptr;
  check(cudaGraphInstantiate(&ready, graph));
  return GraphExec(ready);
}

}  // namespace riada
