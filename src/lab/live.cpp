#include <condition_variable>
#include <mutex>
#include <thread>

#include "lab/live_run.hpp"
#include "lab/modes.hpp"

namespace riada::lab {
namespace {

/// Keeps a run going on a thread of its own, which does the errands of others between its steps.
class RunThread {
 public:
  explicit RunThread(LiveRun run)
      : run_(std::move(run)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

  /// Waits for `errand(run)`, and returns or throws what that does.
  template <class Errand>
  auto ask(Errand errand) {
    using Task = std::packaged_task<std::invoke_result_t<Errand, LiveRun&>(LiveRun&)>;
    const auto task = std::make_shared<Task>(std::move(errand));
    auto result = task->get_future();
    {
      const std::lock_guard lock(mutex_);
      errands_.emplace_back([task](LiveRun& run) { (*task)(run); });
    }
    asked_.notify_one();
    return result.get();
  }

 private:
  using Errands = std::vector<std::function<void(LiveRun&)>>;

  Errands await_errands(const std::stop_token& stop) {
    const auto until = run_.due().value_or(LiveRun::Clock::now() + std::chrono::hours(1));
    std::unique_lock lock(mutex_);
    asked_.wait_until(lock, stop, until, [this] { return !errands_.empty(); });
    return std::exchange(errands_, {});
  }

  void work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (const auto& errand : await_errands(stop)) errand(run_);
      if (const auto due = run_.due(); due && *due <= LiveRun::Clock::now()) run_.advance();
    }
  }

  LiveRun run_;
  std::mutex mutex_;
  std::condition_variable_any asked_;
  Errands errands_;
  std::jthread thread_;
};

}  // namespace

Site live_site(const std::string& title, const Scene& scene, const RunOptions& options) {
  const auto thread = std::make_shared<RunThread>(LiveRun(title, scene, options));
  Site site(R"({"mode":"live","presets":[]})");
  site.gets["api/about"] = [thread](const Request&) { return thread->ask(&LiveRun::describe); };
  site.gets["api/status"] = [thread](const Request&) { return thread->ask(&LiveRun::status); };
  site.gets["api/frame"] = [thread](const Request& request) {
    return thread->ask([&](LiveRun& run) { return run.packet(most_shown(request)); }).get();
  };
  site.posts["api/control"] = [thread](const Request& request) {
    thread->ask([&](LiveRun& run) { run.control(request.body); });
    return R"({"error":null})";
  };
  return site;
}

}  // namespace riada::lab
