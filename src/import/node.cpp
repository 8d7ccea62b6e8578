#include "import/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/input_file.hpp"

namespace riada::importing {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_bytes = 4 << 20;

std::string described(const Json* value) {
  if (value == nullptr) return "missing";
  if (value->is_array()) return fmt::format("a list of {}", value->size());
  if (value->is_object()) return "an object";
  return value->is_string() ? quote(value->get<std::string>()) : value->dump();
}

Json parse(const std::filesystem::path& file) {
  const std::string text = read_input(file, most_bytes);
  if (text.find('\0') != std::string::npos)
    refuse(file.string(), "the file is not text in UTF-8; save it again in that encoding");
  try {
    return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    std::string_view fault = error.what();
    fault.remove_prefix(fault.find("] ") + 2);
    refuse(file.string(), fmt::format("{:.200}; give a scene of SPlisHSPlasH, which is JSON",
                                      fault.substr(0, fault.find("; last read"))));
  }
}

}  // namespace

struct Node::Document {
  std::filesystem::path file;
  Json top;
  std::set<const Json*> asked_for;
  std::vector<std::filesystem::path> files_found;
};

Node::Node(std::shared_ptr<Document> document, const Json* value, std::string path)
    : document_(std::move(document)),
      value_(value != nullptr && value->is_null() ? nullptr : value),
      path_(std::move(path)) {}

Node Node::read(const std::filesystem::path& file) {
  const auto document = std::make_shared<Document>(Document{file, parse(file)});
  return {document, &document->top, ""};
}

Node Node::operator[](const std::string& key) const {
  if (value_ && !value_->is_object()) reject("an object, in braces");
  const Json* found = value_ && value_->contains(key) ? &value_->at(key) : nullptr;
  document_->asked_for.insert(found);
  const bool plain = std::ranges::all_of(key, [](char c) { return std::isalnum(c & 0xFF) != 0; });
  return {document_, found, path_ + (path_.empty() ? "" : ".") + (plain ? key : quote(key))};
}

std::vector<std::string> Node::keys() const {
  std::vector<std::string> keys;
  if (!value_ || !value_->is_object()) return keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

std::vector<Node> Node::items() const {
  std::vector<Node> items;
  if (!value_) return items;
  if (!value_->is_array()) reject("a list, in square brackets");
  for (const Json& item : *value_)
    items.push_back({document_, &item, fmt::format("{}[{}]", path_, items.size())});
  return items;
}

double Node::number(double otherwise, double min, double max) const {
  if (!value_) return otherwise;
  const double number = value_->is_number() ? value_->get<double>() : NAN;
  if (!(number >= min && number <= max))
    reject(fmt::format("a number from {:g} to {:g}", min, max));
  return number;
}

std::size_t Node::choice(std::size_t otherwise, std::size_t count) const {
  if (!value_) return otherwise;
  for (std::size_t k = 0; k < count; ++k) {
    if (*value_ == k) return k;
  }
  reject(fmt::format("a whole number from 0 to {}", count - 1));
}

bool Node::flag() const {
  if (value_ && !value_->is_boolean() && !value_->is_number()) reject("true or false");
  return value_ && *value_ != false && *value_ != 0;
}

std::string Node::text(const std::string& otherwise) const {
  if (value_ && !value_->is_string()) reject("text, in quotes");
  return value_ ? value_->get<std::string>() : otherwise;
}

Point Node::vector(const Point& otherwise) const {
  if (!value_) return otherwise;
  if (!value_->is_array() || value_->size() != 3) reject("[x, y, z]");
  const std::vector<Node> parts = items();
  return Point::of([&](int axis) {
    if (!parts[axis]) parts[axis].reject("a number");
    return parts[axis].number(0);
  });
}

std::filesystem::path Node::file() const {
  std::string name = text();
  if (name.empty() || name.find('\0') != std::string::npos) reject("the name of a file");
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path path = document_->file.parent_path() / name;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    fail(fmt::format("is not a file: there is none at {:?}; give its path from the scene's folder",
                     path.string()));
  }
  return document_->files_found.emplace_back(path);
}

const std::vector<std::filesystem::path>& Node::files_found() const {
  return document_->files_found;
}

std::vector<std::string> Node::unread(bool (*harmless)(std::string_view key)) const {
  std::vector<std::string> paths;
  const auto descend = [&](const Node& inner) {
    std::ranges::move(inner.unread(harmless), std::back_inserter(paths));
  };
  if (value_ && value_->is_array()) {
    for (const Node& item : items()) {
      if (!item.keys().empty()) descend(item);
    }
  }
  for (const std::string& key : keys()) {
    if (harmless(key)) continue;
    if (document_->asked_for.contains(&value_->at(key))) {
      descend((*this)[key]);
    } else {
      paths.push_back((*this)[key].path());
    }
  }
  return paths;
}

void Node::fail(std::string_view complaint) const {
  refuse(document_->file.string(),
         fmt::format("{} {}", path_.empty() ? "the scene" : path_, complaint));
}

void Node::reject(std::string_view wanted) const {
  fail(fmt::format("is {}; write {}", described(value_), wanted));
}

}  // namespace riada::importing
