// All of Riada's calls to MPI. This is a module of its own, which launch.cpp loads only under a
// launcher, so that nothing else needs the library. MPI's own errors end the job, as by default.

#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <exception>

#include "cluster/team.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

enum Tag { message, bad_input, failure };

constexpr std::size_t longest_message = 1 << 30;  // MPI counts bytes in an int.

/// Open MPI and MPICH both have this extension, and other libraries may lack it.
bool takes_gpu_memory() {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() == 1;
}

class MpiTeam final : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &seat_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &seat_.ranks);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &seat_.local_rank);
    MPI_Comm_size(machine, &seat_.local_ranks);
    MPI_Comm_free(&machine);
    seat_.takes_gpu_memory = takes_gpu_memory();
    seat_.stages = std::getenv("RIADA_STAGE_MESSAGES") != nullptr;

    MPI_Comm_dup(MPI_COMM_WORLD, &alarms_);
    if (!leads()) return;
    MPI_Irecv(alarm_text_.data(), static_cast<int>(alarm_text_.size()) - 1, MPI_CHAR,
              MPI_ANY_SOURCE, MPI_ANY_TAG, alarms_, &alarm_);
  }

  void add(std::span<std::uint64_t> numbers) override { reduce(numbers, MPI_SUM); }
  void raise(std::span<std::uint64_t> numbers) override { reduce(numbers, MPI_MAX); }

  void trade(std::span<std::uint64_t> numbers) override {
    require_whole();
    const std::vector<std::uint64_t> offered(numbers.begin(), numbers.end());
    const int each = static_cast<int>(numbers.size()) / ranks();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ialltoall(offered.data(), each, MPI_UINT64_T, numbers.data(), each, MPI_UINT64_T,
                  MPI_COMM_WORLD, &request);
    await(request);
  }

  void send(int to, std::span<const std::byte> bytes) override {
    begin(MPI_Isend, to, bytes, sent_);
  }
  void receive(int from, std::span<std::byte> bytes) override {
    begin(MPI_Irecv, from, bytes, received_);
  }
  void await_sent() override { await_all(sent_); }
  void await_received() override { await_all(received_); }

  void nudge() override {
    require_whole();
    int done = 0;
    for (std::vector<MPI_Request>* requests : {&received_, &sent_})
      MPI_Testall(static_cast<int>(requests->size()), requests->data(), &done, MPI_STATUSES_IGNORE);
  }

  void give_up(const std::exception& error) override {
    const Tag tag = dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : failure;
    if (leads()) return break_up(tag, error.what());
    const std::string text = std::string(error.what()).substr(0, alarm_text_.size() - 1);
    MPI_Ssend(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, tag, alarms_);
    while (true) pause();
  }

  void disband(int status) override {
    if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
    await_sent();
    if (leads()) {
      MPI_Cancel(&alarm_);
      MPI_Wait(&alarm_, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&alarms_);
    MPI_Finalize();
  }

 private:
  void reduce(std::span<std::uint64_t> numbers, MPI_Op operation) {
    require_whole();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T,
                   operation, MPI_COMM_WORLD, &request);
    await(request);
  }

  void begin(const auto& call, int other, auto bytes, std::vector<MPI_Request>& requests) {
    require_whole();
    for (std::size_t size = 0; !bytes.empty(); bytes = bytes.subspan(size)) {
      size = std::min(bytes.size(), longest_message);
      call(bytes.data(), static_cast<int>(size), MPI_BYTE, other, message, MPI_COMM_WORLD,
           &requests.emplace_back());
    }
  }

  void await_all(std::vector<MPI_Request>& requests) {
    require_whole();
    for (MPI_Request request : requests) await(request);
    requests.clear();
  }

  /// Rank 0 listens for an alarm meanwhile, since a rank that has given up will never answer.
  void await(MPI_Request request) {
    if (request == MPI_REQUEST_NULL) return;
    std::array<MPI_Request, 2> requests{request, alarm_};
    int which = 0;
    MPI_Status status{};
    MPI_Waitany(2, requests.data(), &which, &status);
    if (which == 0) return;
    break_up(static_cast<Tag>(status.MPI_TAG),
             std::string(alarm_text_.data()) + " (rank " + std::to_string(status.MPI_SOURCE) + ")");
    require_whole();
  }

  /// From now on MPI is not called, so the messages that are under way touch no memory.
  void break_up(Tag tag, const std::string& text) {
    if (error_) return;
    error_ = tag == bad_input ? std::make_exception_ptr(InputError(text))
                              : std::make_exception_ptr(RunError(text));
  }

  void require_whole() const {
    if (error_) std::rethrow_exception(error_);
  }

  std::vector<MPI_Request> sent_;
  std::vector<MPI_Request> received_;
  MPI_Comm alarms_ = MPI_COMM_NULL;
  MPI_Request alarm_ = MPI_REQUEST_NULL;
  std::array<char, 4096> alarm_text_{};
  std::exception_ptr error_;
};

}  // namespace
}  // namespace riada

extern "C" riada::Team* riada_mpi_team() {
  static riada::MpiTeam team;
  return &team;
}
