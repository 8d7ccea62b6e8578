#include "io/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/digest.hpp"
#include "io/input_file.hpp"
#include "io/whole_file.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "The format has this byte order.");

constexpr std::string_view format_version = "1";
constexpr std::size_t most_header_bytes = std::size_t{64} << 20;
constexpr int most_header_parts = 10'000;  // Keys, values and brackets. An array takes 15.
constexpr std::array dtypes{"F32", "F64", "U32", "I64"};  // In the order of Tensor::numbers.

std::string_view bytes_of(const Tensor& tensor) {
  return std::visit(
      [](const auto& numbers) {
        return std::string_view(reinterpret_cast<const char*>(numbers.data()),
                                numbers.size() * sizeof numbers[0]);
      },
      tensor.numbers);
}

std::size_t number_size(const Tensor& tensor) {
  return std::visit([](const auto& numbers) { return sizeof numbers[0]; }, tensor.numbers);
}

/// Puts `digits` in place of the checksum, which counts as zeros in its own sum.
bool put_checksum(std::string& header, const std::string& digits) {
  constexpr std::string_view key = R"("checksum":")";
  const std::size_t place = header.find(key);
  if (place != std::string::npos) header.replace(place + key.size(), digits.size(), digits);
  return place != std::string::npos;
}

/// A header of many small parts would take many times its size in memory.
Json parse_header(const fs::path& file, const std::string& header) {
  return Json::parse(header, [&file, parts = 0](int, Json::parse_event_t, Json&) mutable {
    if (++parts > most_header_parts) refuse_damaged(file, "its header has too many entries");
    return true;
  });
}

/// Where a tensor lies in the data, by the header.
struct Slot {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string name;
};

/// An empty tensor of the type and the width that `entry` declares.
Tensor declared_tensor(const fs::path& file, const Json& entry, const Slot& slot) {
  const std::array<Tensor, 4> kinds{{{std::vector<float>()},
                                     {std::vector<double>()},
                                     {std::vector<std::uint32_t>()},
                                     {std::vector<std::int64_t>()}}};
  const auto* const dtype = std::ranges::find(dtypes, entry.at("dtype").get<std::string>());
  const auto [rows, width] = entry.at("shape").get<std::array<std::uint64_t, 2>>();
  if (dtype != dtypes.end() && width > 0 && width <= UINT32_MAX) {
    Tensor tensor{kinds.at(dtype - dtypes.begin()).numbers, width};
    const std::uint64_t row_size = width * number_size(tensor);
    const std::uint64_t size = slot.end - slot.begin;
    if (size % row_size == 0 && size / row_size == rows) return tensor;
  }
  refuse_damaged(file, fmt::format("the type or the shape of {} is wrong", quote(slot.name)));
}

/// They must fill the data without a gap, so the file's size bounds what is allocated.
std::vector<Slot> slots_in(const fs::path& file, const Json& header, std::uint64_t data_size) {
  std::vector<Slot> slots;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    const auto [begin, end] = item.value().at("data_offsets").get<std::array<std::uint64_t, 2>>();
    slots.push_back({begin, end, item.key()});
  }
  std::ranges::sort(slots, {}, [](const Slot& slot) { return std::pair(slot.begin, slot.end); });
  std::uint64_t size = 0;
  for (const Slot& slot : slots) {
    if (slot.begin != size || slot.end < size)
      refuse_damaged(file, "its arrays overlap or leave gaps");
    size = slot.end;
  }
  if (size != data_size) {
    refuse_damaged(file, fmt::format("it is {}, with {} bytes of data for {}",
                                     size > data_size ? "cut short" : "too long", data_size, size));
  }
  return slots;
}

void require_known_format(const fs::path& file, const Metadata& metadata) {
  const auto version = metadata.find("riada_format");
  if (version == metadata.end()) refuse_damaged(file, "it names no format of Riada's");
  if (version->second == format_version) return;
  refuse(file.string(), fmt::format("the checkpoint is of format {}, and this release reads format "
                                    "{}; resume it with the release that wrote it",
                                    quote(version->second), format_version));
}

/// A tensor on its way into the file.
struct Outgoing {
  std::span<const char> own;
  bool shared = false;
};

/// Rank 0 writes, and the other ranks only hand it their rows.
void write_contents(std::ostream& stream, std::string header, const std::vector<Outgoing>& arrays,
                    Team& team) {
  const std::uint64_t header_size = header.size();
  stream.write(reinterpret_cast<const char*>(&header_size), sizeof header_size) << header;
  Digest digest = Digest().add(header);
  for (const Outgoing& array : arrays) {
    digest.add_in_parts([&](const auto& hash) {
      const auto put = [&](std::span<const char> part) {
        hash(part);
        stream.write(part.data(), std::ssize(part));
      };
      array.shared ? team.in_turn(array.own, put) : put(array.own);
    });
  }
  put_checksum(header, digest.text());
  stream.seekp(sizeof header_size) << header;
}

std::string checksum_of(const fs::path& file, const std::string& header,
                        const std::vector<Slot>& slots) {
  InputFile input(file);
  input.skip(sizeof(std::uint64_t) + header.size());
  Digest digest = Digest().add(header);
  std::vector<char> part;
  for (const Slot& slot : slots) {
    if (slot.begin == slot.end) continue;
    digest.add_in_parts([&](const auto& hash) {
      for (std::uint64_t left = slot.end - slot.begin; left > 0; left -= part.size()) {
        part.resize(std::min<std::uint64_t>(left, 1 << 20));
        input.read(part.data(), part.size());
        hash(part);
      }
    });
  }
  return digest.text();
}

/// A rank gets the rows that it wrote, if there are as many ranks as then, or else an even share.
std::pair<std::size_t, std::size_t> own_rows(std::size_t rows, const Metadata& metadata,
                                             const Team& team) {
  const auto found = metadata.find("rank_rows");
  if (found == metadata.end()) return team.share_of(rows);
  const auto counts = Json::parse(found->second).get<std::vector<std::uint32_t>>();
  const auto before = [&](int rank) {
    return std::accumulate(counts.begin(), counts.begin() + rank, std::size_t{0});
  };
  if (std::ssize(counts) != team.ranks() || before(team.ranks()) != rows)
    return team.share_of(rows);
  return {before(team.rank()), before(team.rank() + 1)};
}

}  // namespace

void refuse_damaged(const fs::path& file, std::string_view fault) {
  refuse(file.string(),
         fmt::format("the checkpoint is damaged: {}; put back a whole copy, or start the run again",
                     fault));
}

void write_tensors(const fs::path& file, Metadata metadata, const Tensors& tensors,
                   const Sharing& sharing) {
  Team& team = *sharing.team;
  metadata.emplace("riada_format", format_version);
  metadata.emplace("checksum", Digest().text());
  Json json;
  std::vector<Outgoing> arrays;
  std::size_t size = 0;
  for (const std::size_t alignment : {8, 4}) {
    for (const auto& [name, tensor] : tensors) {
      if (number_size(tensor) != alignment) continue;
      const Outgoing array{bytes_of(tensor), team.several() && sharing.names.contains(name)};
      const std::size_t row_size = alignment * tensor.width;
      std::vector<std::size_t> counts{array.own.size() / row_size};
      if (array.shared) metadata["rank_rows"] = Json(counts = team.join(counts)).dump();
      const std::size_t rows = std::reduce(counts.begin(), counts.end());
      json[name] = {{"dtype", dtypes.at(tensor.numbers.index())},
                    {"shape", {rows, tensor.width}},
                    {"data_offsets", {size, size + rows * row_size}}};
      size += rows * row_size;
      if (rows > 0) arrays.push_back(array);
    }
  }
  json["__metadata__"] = metadata;
  std::string header = json.dump();
  header.resize((header.size() + 7) / 8 * 8, ' ');

  const auto write = [&](std::ostream& stream) { write_contents(stream, header, arrays, team); };
  if (std::ostream nowhere(nullptr); !team.leads()) return write(nowhere);
  write_whole(file, write);
  sync_to_disk(file.parent_path() / ".");
}

TensorFile read_tensors(const fs::path& file, const Sharing& sharing) try {
  InputFile input(file);
  std::uint64_t header_size = 0;
  if (input.left() < sizeof header_size) refuse_damaged(file, "it is cut short");
  input.read(&header_size, sizeof header_size);
  if (header_size > std::min(input.left(), most_header_bytes)) {
    refuse_damaged(file, "it is cut short, or is no safetensors file");
  }
  std::string header(header_size, '\0');
  input.read(header.data(), header.size());

  const Json json = parse_header(file, header);
  TensorFile contents{json.at("__metadata__").get<Metadata>()};
  require_known_format(file, contents.metadata);
  if (!put_checksum(header, Digest().text())) refuse_damaged(file, "it has no checksum");
  const std::vector<Slot> slots = slots_in(file, json, input.left());
  for (const Slot& slot : slots)
    contents.tensors[slot.name] = declared_tensor(file, json[slot.name], slot);
  Team& team = *sharing.team;
  if (team.leads() && checksum_of(file, header, slots) != contents.metadata["checksum"])
    refuse_damaged(file, "its checksum does not match");
  team.meet();

  for (const Slot& slot : slots) {
    Tensor& tensor = contents.tensors[slot.name];
    const std::size_t row_size = tensor.width * number_size(tensor);
    const std::size_t rows = (slot.end - slot.begin) / row_size;
    std::pair<std::size_t, std::size_t> own{0, rows};
    if (sharing.names.contains(slot.name)) own = own_rows(rows, contents.metadata, team);
    const auto fill = [&](auto& numbers) {
      numbers.resize((own.second - own.first) * tensor.width);
      input.read(numbers.data(), (own.second - own.first) * row_size);
    };
    input.skip(own.first * row_size);
    std::visit(fill, tensor.numbers);
    input.skip((rows - own.second) * row_size);
  }
  return contents;
} catch (const Json::exception&) {
  refuse_damaged(file, "its header is not that of a checkpoint");
}

}  // namespace riada
