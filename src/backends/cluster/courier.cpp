#include "backends/cluster/courier.hpp"

#include <numeric>

namespace riada {

std::uint32_t Consignment::size() const { return std::reduce(counts.begin(), counts.end()); }

Courier::Courier(Workbench& bench, Team& team)
    : bench_(bench),
      team_(team),
      stages_(team.seat().stages || (bench.on_gpu() && !team.seat().takes_gpu_memory)) {}

void Courier::swap_counts(std::span<const int> peers, const Consignment& outgoing,
                          Consignment& incoming) {
  for (const int peer : peers) {
    team_.receive(peer, std::as_writable_bytes(std::span(&incoming.counts[peer], 1)));
    team_.send(peer, std::as_bytes(std::span(&outgoing.counts[peer], 1)));
  }
  traffic_.bytes += peers.size() * sizeof(std::uint32_t);
  traffic_.messages += peers.size();
  team_.await_received();
}

void Courier::begin(Words words, const Consignment& outgoing, const Consignment& incoming) {
  // Waiting for the last messages only now lets a rank run ahead of a peer that is still at work.
  team_.await_sent();
  ferry_.width = 0;
  for (; words != 0; words &= words - 1) ferry_.words[ferry_.width++] = std::countr_zero(words);
  const std::size_t out_size = std::size_t{outgoing.size()} * ferry_.width;
  const std::size_t in_size = std::size_t{incoming.size()} * ferry_.width;
  std::uint32_t* in = inbox_.room_for(in_size);
  std::uint32_t* out = outbox_.room_for(out_size);
  ferry(outgoing, out, true);
  if (stages_) {
    in = staged_inbox_.room_for(in_size);
    out = staged_outbox_.room_for(out_size);
  }
  bench_.copy(out, outbox_.data(), stages_ ? out_size * sizeof(*out) : 0);

  for (int other = 0; other < team_.ranks(); ++other) {
    const std::span received(in, std::size_t{incoming.counts[other]} * ferry_.width);
    const std::span sent(out, std::size_t{outgoing.counts[other]} * ferry_.width);
    team_.receive(other, std::as_writable_bytes(received));
    team_.send(other, std::as_bytes(sent));
    in += received.size();
    out += sent.size();
    traffic_.bytes += sent.size_bytes();
    traffic_.messages += sent.empty() ? 0 : 1;
  }
}

void Courier::end(const Consignment& incoming) {
  team_.await_received();
  if (stages_) {
    bench_.copy(inbox_.data(), staged_inbox_.data(),
                std::size_t{incoming.size()} * ferry_.width * sizeof(std::uint32_t));
  }
  ferry(incoming, inbox_.data(), false);
}

void Courier::release() {
  team_.await_sent();
  bench_.wait();
  for (auto* box : {&outbox_, &inbox_, &staged_outbox_, &staged_inbox_}) box->release();
}

void Courier::ferry(const Consignment& particles, std::uint32_t* message, bool packs) {
  ferry_.columns = bench_.columns();
  ferry_.slots = particles.slots;
  ferry_.message = message;
  ferry_.packs = packs;
  bench_.each(particles.size(), {ferry_});
}

}  // namespace riada
