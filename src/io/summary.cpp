#include "io/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/whole_file.hpp"

namespace riada {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Convergence& convergence) {
  return {{"density_iterations", convergence.density_iterations},
          {"divergence_iterations", convergence.divergence_iterations},
          {"unconverged_solves", convergence.unconverged_solves},
          {"worst_error", convergence.worst_error}};
}

Json json_of(const Teamwork& teamwork) {
  return {{"ranks", teamwork.ranks},
          {"staged", teamwork.staged},
          {"balancings", teamwork.balancings},
          {"mean_imbalance", teamwork.mean_imbalance},
          {"worst_imbalance", teamwork.worst_imbalance},
          {"ghosts", teamwork.ghosts},
          {"bytes_per_step", teamwork.bytes_per_step},
          {"messages_per_step", teamwork.messages_per_step},
          {"collectives_per_step", teamwork.collectives_per_step},
          {"peak_memory_bytes", teamwork.peak_memory_bytes},
          {"peak_resident_bytes", teamwork.peak_resident_bytes}};
}

}  // namespace

void write_summary(const std::filesystem::path& path, const Summary& summary) {
  constexpr std::array statuses{"completed", "interrupted", "failed"};
  const Survey& survey = summary.survey;
  const std::optional<Census>& census = summary.census;
  const Json null;

  Json json{
      {"status", statuses.at(static_cast<std::size_t>(summary.status))},
      {"error", summary.status == Status::failed ? Json(summary.error) : null},
      {"backend", name_of(survey.device.backend)},
      {"device", survey.device.description},
      {"index", name_of(survey.index)},
      {"fluid_particles", census ? census->fluid_particles : survey.fluid_particles},
      {"particles_at_start", survey.fluid_particles},
      {"particles_emitted", census ? Json(census->particles_emitted) : null},
      {"particles_removed", census ? Json(census->particles_removed) : null},
      {"particles_lost", census ? Json(census->particles_lost) : null},
      {"particles_outside", census ? Json(census->particles_outside) : null},
      {"steps", summary.steps},
      {"frames", summary.frames},
      {"simulated_seconds", summary.simulated_seconds},
      {"resumed_at_seconds", summary.resumed_at ? Json(*summary.resumed_at) : null},
      {"wall_seconds", summary.wall_seconds},
      {"stepping_seconds", summary.stepping_seconds},
      {"peak_memory_bytes", census ? Json(census->peak_memory_bytes) : null},
      // As text, because many JSON readers round integers beyond 53 bits.
      {"state_hash", census ? Json(fmt::format("{:016x}", census->state_hash)) : null},
      {"warnings", survey.warnings},
  };
  if (!summary.materials.empty()) json["materials"] = summary.materials;
  if (summary.convergence) json["convergence"] = json_of(*summary.convergence);
  if (summary.teamwork) json["cluster"] = json_of(*summary.teamwork);
  // Messages quote file names, which need not be UTF-8.
  write_whole(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace riada
