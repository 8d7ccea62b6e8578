#pragma once

#include "io/checkpoint.hpp"

// The container of a checkpoint: a safetensors file whose metadata has a format version and a
// checksum. docs/checkpoints.md describes it.
namespace riada {

using Metadata = std::map<std::string, std::string>;

struct TensorFile {
  Metadata metadata;
  Tensors tensors;
};

/// Throws RunError.
void write_tensors(const std::filesystem::path& file, Metadata metadata, const Tensors& tensors,
                   const Sharing& sharing = {});

/// Throws InputError.
TensorFile read_tensors(const std::filesystem::path& file, const Sharing& sharing = {});

/// Throws the InputError for a file that is not as it was written.
[[noreturn]] void refuse_damaged(const std::filesystem::path& file, std::string_view fault);

}  // namespace riada
