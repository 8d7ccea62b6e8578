#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <variant>

#include "cluster/team.hpp"
#include "riada/scene.hpp"

namespace riada {

/// Numbers in rows of `width`.
struct Tensor {
  std::variant<std::vector<float>, std::vector<double>, std::vector<std::uint32_t>,
               std::vector<std::int64_t>>
      numbers;
  std::size_t width = 1;
};

using Tensors = std::map<std::string, Tensor>;

/// The tensors with a row for each particle, of which a rank has only its own rows. The file is the
/// same as from one process: the ranks' rows lie end to end, and any number of ranks can read it.
struct Sharing {
  Team* team = &Team::alone();
  std::set<std::string> names;
};

/// Writes a safetensors file, whole or not at all, with a format version, a checksum and the
/// scene. Throws RunError.
void write_checkpoint(const std::filesystem::path& file, const Scene& scene, const Tensors& state,
                      const Sharing& sharing = {});

/// Throws InputError if the file is damaged or of a later format, or if a run of its scene cannot
/// soundly go on as `scene`.
Tensors read_checkpoint(const std::filesystem::path& file, const Scene& scene,
                        const Sharing& sharing = {});

}  // namespace riada
