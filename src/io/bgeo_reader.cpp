// The layout is the one that Partio reads and writes. All numbers are big-endian.

#include "io/bgeo_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>

#include "io/input_file.hpp"
#include "io/scalars.hpp"

namespace riada {
namespace {

constexpr std::size_t most_points = 100'000'000;
constexpr std::size_t most_bytes = std::size_t{16} << 30;
constexpr std::size_t most_header_bytes = 16 << 20;
constexpr std::size_t most_spare_bytes = 64 << 20;  // Beyond 100 for each point.
constexpr std::size_t word = 4;                     // The size of every component, in bytes.

enum AttributeType { real_type = 0, integer_type = 1, index_type = 4, vector_type = 5 };

/// Where things are in the bytes of one point. It starts with x, y, z and a weight.
struct Record {
  std::size_t size = 4 * word;
  std::optional<std::size_t> velocity;
};

/// Unpacks as it goes, so that memory follows what the file holds and not what it claims.
class BgeoFile {
 public:
  explicit BgeoFile(const std::filesystem::path& path) : name_(path.string()) {
    const InputFile readable(path);
    file_.reset(gzopen(path.c_str(), "rb"));
    if (!file_) refuse(name_, "the file cannot be opened; give one that you can read");
  }

  [[noreturn]] void fail(std::string_view fault) const {
    refuse(name_,
           fmt::format("{}; write it again, as classic BGEO (.bhclassic in Houdini)", fault));
  }

  /// Valid until the next call.
  std::string_view take(std::size_t count) {
    if (take_some(count) < count) fail("the file is cut short");
    return buffer_;
  }

  std::size_t take_number(std::size_t size) {
    std::size_t number = 0;
    for (const unsigned char byte : take(size)) number = number << 8 | byte;
    return number;
  }

  std::string_view take_text() { return take(take_number(2)); }

  /// From here on, `count` more bytes may be taken.
  void allow(std::size_t count) { allowed_ = count; }

  /// The checksum of gzip is at the very end.
  void finish() {
    while (take_some(1 << 16) > 0) {
    }
  }

 private:
  std::size_t take_some(std::size_t count) {
    if (count > allowed_) fail("the file holds far more than particles");
    buffer_.resize(count);
    const int taken = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(count));
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error != Z_OK) fail(error == Z_BUF_ERROR ? "the file is cut short" : "the file is damaged");
    allowed_ -= taken;
    return taken;
  }

  std::string name_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_{nullptr, &gzclose};
  std::string buffer_;
  std::size_t allowed_ = most_header_bytes;
};

Record take_attributes(BgeoFile& file, std::size_t count) {
  Record record;
  for (; count > 0; --count) {
    const std::string name(file.take_text());
    const std::size_t width = file.take_number(2);
    const std::size_t type = file.take_number(word) & 0xFFFF;  // The upper half qualifies it.
    if (type == index_type) {
      for (std::size_t texts = file.take_number(word); texts > 0; --texts) file.take_text();
    } else if (type == real_type || type == integer_type || type == vector_type) {
      file.take(width * word);  // Its default.
    } else {
      file.fail(fmt::format("the attribute {} has the unknown type {}", quote(name), type));
    }
    if ((name == "velocity" || name == "v") && width == 3 &&
        (type == real_type || type == vector_type)) {
      record.velocity = record.size;
    }
    record.size += width * word;
    if (record.size > most_header_bytes) file.fail("the file holds far more than particles");
  }
  return record;
}

}  // namespace

std::vector<std::vector<double>> read_bgeo_points(const std::filesystem::path& path) {
  BgeoFile file(path);
  if (file.take(5) != "BgeoV") file.fail("the file does not begin with \"BgeoV\"");
  if (const std::size_t version = file.take_number(word); version != 5)
    file.fail(fmt::format("its version is {}, and not 5", version));
  const std::size_t points = file.take_number(word);
  file.take(3 * word);  // How many primitives and groups there are.
  const std::size_t attributes = file.take_number(word);
  file.take(3 * word);  // How many attributes other things have.
  const Record record = take_attributes(file, attributes);
  if (points > most_points || points * record.size > most_bytes) {
    refuse(path.string(),
           fmt::format("the file claims {} particles of {} bytes; give one of at most {} million "
                       "and {} GiB",
                       points, record.size, most_points / 1'000'000, most_bytes >> 30));
  }

  file.allow(points * (record.size + 100) + most_spare_bytes);
  static const Scalar real = find_scalar("float").value_or(Scalar{});
  std::vector<std::vector<double>> columns(6);
  for (std::size_t point = 0; point < points; ++point) {
    const char* const bytes = file.take(record.size).data();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      columns[axis].push_back(real.read(bytes + axis * word, true));
      if (record.velocity)
        columns[3 + axis].push_back(real.read(bytes + *record.velocity + axis * word, true));
    }
  }
  file.finish();
  return columns;
}

}  // namespace riada
