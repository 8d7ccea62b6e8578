#include "io/vtk_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "io/input_file.hpp"
#include "io/scalars.hpp"
#include "io/vtk_writer.hpp"

namespace riada {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 30;
constexpr double most_items = 500e6;          // More than a frame of that size holds.
constexpr std::size_t most_inflation = 1032;  // Of zlib, at its best.

/// What an array has its numbers for.
struct Items {
  const char* name;
  const char* count;  ///< The attribute of a piece.
};

constexpr Items points{"points", "NumberOfPoints"};
constexpr Items cells{"cells", "NumberOfCells"};

/// Thrown where an array is not as its file declares.
struct Damaged {};

/// Hands out the bytes of an array from its start.
class Bytes {
 public:
  Bytes(std::string_view text, bool base64) : rest_(text), base64_(base64) {}

  std::string take(std::size_t count) {
    if (count > rest_.size()) throw Damaged{};
    if (base64_) return decode(count);
    std::string bytes(rest_.substr(0, count));
    rest_.remove_prefix(count);
    return bytes;
  }

 private:
  /// Some writers pad the header apart from the data, so decoding starts anew after padding.
  std::string decode(std::size_t count) {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; value < 64; ++value) values[base64_digits[value]] = value;

    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count; rest_.remove_prefix(1)) {
      if (rest_.empty()) throw Damaged{};
      const auto letter = static_cast<unsigned char>(rest_.front());
      if (values[letter] >= 0) {
        bits_ = bits_ << 6 | values[letter];
        if ((held_ += 6) >= 8) bytes[done++] = static_cast<char>(bits_ >> (held_ -= 8));
      } else if (letter == '=') {
        held_ = 0;
      } else if (letter > ' ') {
        throw Damaged{};
      }
    }
    return bytes;
  }

  std::string_view rest_;
  bool base64_;
  unsigned bits_ = 0;
  int held_ = 0;
};

std::string_view attribute(pugi::xml_node node, const char* name, const char* otherwise = "") {
  return node.attribute(name).as_string(otherwise);
}

Scalar scalar_named(std::string_view name) {
  if (const std::optional<Scalar> scalar = find_scalar(name)) return *scalar;
  throw Damaged{};
}

pugi::xml_node find_array(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([name](pugi::xml_node array) {
    return lower_case(attribute(array, "Name")) == lower_case(name);
  });
}

}  // namespace

struct VtkReader::File {
  std::string name;
  std::string text;
  std::string appended;  // Apart from the text, since raw bytes are not XML.
  pugi::xml_document document;
  pugi::xml_node root;
  pugi::xml_node grid;
  bool big_endian = false;

  explicit File(const std::filesystem::path& path)
      : name(path.string()), text(read_input(path, most_bytes)) {
    const std::size_t start = text.find('_', text.find('>', text.find("<AppendedData")));
    if (start != std::string::npos) {
      appended = text.substr(start + 1);
      text.replace(start, std::string::npos, "</AppendedData></VTKFile>");
    }
    const pugi::xml_parse_result parsed = document.load_buffer_inplace(text.data(), text.size());
    if (!parsed) fail(fmt::format("the file is not whole XML ({})", parsed.description()));
    root = document.child("VTKFile");
    grid = root.child(root.attribute("type").value());
    big_endian = attribute(root, "byte_order") == "BigEndian";
    if (!grid.child("Piece")) fail("the file holds no piece of a VTK grid");
    const std::string_view compressor = attribute(root, "compressor");
    if (!compressor.empty() && compressor != "vtkZLibDataCompressor") {
      refuse(name, fmt::format("the file is packed with {}; save it with zlib or no compression",
                               quote(compressor)));
    }
  }

  [[noreturn]] void fail(std::string_view fault) const {
    refuse(name, fmt::format("{}; write it again, as VTU", fault));
  }

  /// A small file can claim any number, since arrays may be packed and pieces may share one.
  void require_few(const Items& items) const {
    double count = 0;
    for (const pugi::xml_node piece : grid.children("Piece"))
      count += static_cast<double>(piece.attribute(items.count).as_ullong());
    if (count <= most_items) return;
    refuse(name, fmt::format("the file claims {:.0f} {}; give one of at most {:.0f} million", count,
                             items.name, most_items / 1e6));
  }

  std::size_t take_size(Bytes& bytes) const {
    const Scalar type = scalar_named(attribute(root, "header_type", "UInt32"));
    const double size = type.read(bytes.take(type.size).data(), big_endian);
    if (!(size >= 0 && size <= most_bytes)) throw Damaged{};
    return static_cast<std::size_t>(size);
  }

  /// The header is the count of blocks, their size, that of the last, and each one's packed size.
  std::string inflate(Bytes& bytes, std::size_t size) const {
    const std::size_t blocks = take_size(bytes);
    const std::size_t block_size = take_size(bytes);
    take_size(bytes);
    std::vector<std::size_t> packed_sizes;
    while (packed_sizes.size() < blocks) packed_sizes.push_back(take_size(bytes));

    std::string plain;
    for (const std::size_t packed_size : packed_sizes) {
      const std::string packed = bytes.take(packed_size);
      const std::size_t done = plain.size();
      uLongf room = std::min({block_size, size - done, packed_size * most_inflation});
      plain.resize(done + room);
      if (uncompress(reinterpret_cast<Bytef*>(plain.data() + done), &room,
                     reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK) {
        throw Damaged{};
      }
      plain.resize(done + room);
    }
    return plain;
  }

  void read_binary(pugi::xml_node array, std::size_t count, std::vector<double>& numbers) const {
    const Scalar type = scalar_named(attribute(array, "type"));
    const std::size_t offset = array.attribute("offset").as_ullong();
    Bytes bytes = attribute(array, "format") == "appended"
                      ? Bytes(std::string_view(appended).substr(std::min(offset, appended.size())),
                              attribute(root.child("AppendedData"), "encoding") != "raw")
                      : Bytes(array.child_value(), true);
    const std::string plain = attribute(root, "compressor").empty()
                                  ? bytes.take(take_size(bytes))
                                  : inflate(bytes, count * type.size);
    if (plain.size() != count * type.size) throw Damaged{};
    for (std::size_t i = 0; i < plain.size(); i += type.size) {
      numbers.push_back(type.read(&plain[i], big_endian));
    }
  }

  static void read_ascii(std::string_view words, std::size_t count, std::vector<double>& numbers) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<double> number = to_number(take_word(words));
      if (!number) throw Damaged{};
      numbers.push_back(*number);
    }
    if (!trim(words).empty()) throw Damaged{};
  }

  /// Joins the array that `find` gives in each piece.
  template <class Find>
  std::vector<double> read(std::string_view title, const Items& items, std::size_t width,
                           const Find& find) const try {
    require_few(items);
    std::vector<double> numbers;
    for (const pugi::xml_node piece : grid.children("Piece")) {
      if (trim(attribute(piece, items.count)) == "0") continue;
      const std::size_t count = width * piece.attribute(items.count).as_uint();
      const pugi::xml_node array = find(piece);
      if (attribute(array, "format") == "ascii") {
        read_ascii(array.child_value(), count, numbers);
      } else {
        read_binary(array, count, numbers);
      }
    }
    return numbers;
  } catch (const Damaged&) {
    fail(fmt::format("its array \"{}\" is missing, cut short or damaged", title));
  }
};

VtkReader::VtkReader(const std::filesystem::path& path) : file_(std::make_unique<File>(path)) {}

VtkReader::~VtkReader() = default;

std::vector<double> VtkReader::positions() const {
  return file_->read("Points", points, 3,
                     [](pugi::xml_node piece) { return piece.child("Points").child("DataArray"); });
}

std::size_t VtkReader::width(std::string_view name) const {
  const pugi::xml_node array = find_array(file_->grid.child("Piece").child("PointData"), name);
  return array ? array.attribute("NumberOfComponents").as_uint(1) : 0;
}

std::vector<double> VtkReader::point_data(std::string_view name, std::size_t width) const {
  return file_->read(name, points, width, [name](pugi::xml_node piece) {
    return find_array(piece.child("PointData"), name);
  });
}

std::vector<double> VtkReader::cell_points(std::size_t corners) const {
  return file_->read("connectivity", cells, corners, [](pugi::xml_node piece) {
    return find_array(piece.child("Cells"), "connectivity");
  });
}

std::vector<double> VtkReader::cell_data(std::string_view name) const {
  return file_->read(name, cells, 1, [name](pugi::xml_node piece) {
    return find_array(piece.child("CellData"), name);
  });
}

std::vector<double> VtkReader::field_data(std::string_view name) const {
  std::string_view words = find_array(file_->grid.child("FieldData"), name).child_value();
  std::vector<double> numbers;
  while (const std::optional<double> number = to_number(take_word(words)))
    numbers.push_back(*number);
  return numbers;
}

}  // namespace riada
