#include <fmt/format.h>
#include <zlib.h>

#include <mutex>

#include "lab/about.hpp"
#include "lab/modes.hpp"
#include "riada/error.hpp"
#include "simulation/bundle.hpp"

namespace riada::lab {
namespace {

std::string gzip(std::string bytes) {
  constexpr int with_gzip_header = 16;
  constexpr int memory_level = 8;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, memory_level,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) throw RunError("cannot compress the particles. Free some memory.");
  packed.resize(stream.total_out);
  return packed;
}

/// The two files of a preset at one count.
struct State {
  std::string json;
  std::string particles;
};

State make_state(const Preset& preset, std::size_t count) {
  const Scene scene = preset.at(count);
  const Setup setup = prepare(scene, Backend::cpu);
  Bundle bundle = make_bundle(scene, setup);
  return {fmt::format(R"({{"about":{},"plan":{}}})", json_text(about(preset.title, scene, setup)),
                      bundle.plan),
          gzip(std::move(bundle.particles))};
}

/// Builds one state at a time, and keeps the last, whose other file is asked for next.
class LastState {
 public:
  std::string file(const Preset& preset, std::size_t count, std::string State::*part) {
    const std::lock_guard lock(mutex_);
    const std::pair key(preset.name, count);
    if (key != key_) state_ = make_state(preset, count);
    key_ = key;
    return state_.*part;
  }

 private:
  std::mutex mutex_;
  std::pair<std::string, std::size_t> key_;
  State state_;
};

}  // namespace

Site play_site(const std::vector<Preset>& presets) {
  Json list = Json::array();
  for (const Preset& preset : presets) {
    list.push_back({{"name", preset.name},
                    {"title", preset.title},
                    {"dimensions", preset.scene.dimensions},
                    {"counts", preset.counts}});
  }
  Site site(json_text({{"mode", "play"}, {"presets", list}}));
  const auto last = std::make_shared<LastState>();
  for (const Preset& preset : presets) {
    for (const std::size_t count : preset.counts) {
      const auto file = [&](std::string State::*part) -> Handler {
        return [=](const Request&) { return last->file(preset, count, part); };
      };
      const std::string stem = fmt::format("states/{}/{}", preset.name, count);
      site.gets[stem + ".json"] = file(&State::json);
      site.gets[stem + ".bin"] = file(&State::particles);
    }
  }
  return site;
}

}  // namespace riada::lab
