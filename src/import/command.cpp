#include "import/command.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "import/splishsplash.hpp"
#include "io/input_file.hpp"
#include "io/whole_file.hpp"

namespace riada {
namespace {

struct Arguments {
  std::string source;
  std::string scene;
  bool overwrite = false;
};

void require_room(const std::filesystem::path& scene, bool overwrite) {
  std::error_code missing;
  const bool taken = std::filesystem::exists(std::filesystem::symlink_status(scene, missing));
  if (!scene.has_filename() || (taken && !std::filesystem::is_regular_file(scene, missing)))
    refuse("--output", quote(scene.string()) + " cannot be a file; give a name such as scene.toml");
  if (taken && !overwrite)
    refuse(scene.string(), "this file is there already; give another name, or --overwrite");
}

void import_scene(const Arguments& given) {
  const std::filesystem::path scene = given.scene;
  require_room(scene, given.overwrite);
  const importing::Draft draft = importing::import_splishsplash(given.source);
  if (draft.depends_on(scene))
    refuse(given.scene, "the scene is made from this file; give another name");

  const std::filesystem::path folder = std::filesystem::absolute(scene).parent_path();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) refuse(folder.string(), error.message() + "; give a folder that you can write in");
  write_whole(scene, draft.text(folder));
  say(fmt::format("Wrote {}, with these substitutions:", given.scene));
  for (const std::string& note : draft.notes()) say("- " + note);
}

}  // namespace

void add_import_command(CLI::App& app) {
  const auto given = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("import", "Turn a scene of SPlisHSPlasH into one of Riada");
  command.add_option("FILE", given->source, "A JSON scene, with its meshes and particles in place")
      ->required()
      ->option_text(" ");
  command.add_option("-o,--output", given->scene, "The TOML file to write")
      ->required()
      ->option_text("SCENE");
  command.add_flag("--overwrite", given->overwrite, "Replace a file of that name");
  command.footer("What differs from the source is listed here, and at the top of the scene.");
  command.callback([given] { import_scene(*given); });
}

}  // namespace riada
