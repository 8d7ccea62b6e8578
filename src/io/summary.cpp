#include "io/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/whole_file.hpp"

namespace riada {

void write_summary(const std::filesystem::path& path, const Summary& summary) {
  using Json = nlohmann::ordered_json;
  constexpr std::array statuses{"completed", "interrupted", "failed"};
  const Survey& survey = summary.survey;
  const std::optional<Census>& census = summary.census;
  const Json null;

  const Json json{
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
      {"peak_memory_bytes", census ? Json(census->peak_memory_bytes) : null},
      // As text, because many JSON readers round integers beyond 53 bits.
      {"state_hash", census ? Json(fmt::format("{:016x}", census->state_hash)) : null},
      {"warnings", survey.warnings},
  };
  // Messages quote file names, which need not be UTF-8.
  write_whole(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace riada
