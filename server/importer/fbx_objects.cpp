#include "importer/fbx_objects.hpp"

#include <cmath>

#include <fmt/format.h>

#include "importer/complaints.hpp"
#include "support/encoding.hpp"

namespace mocapd {

const FbxRecord& FbxProperties::find(std::string_view name) const {
  static const FbxRecord none;
  for (const FbxRecord* record : {&owner_, defaults_ ? defaults_ : &none}) {
    for (const FbxRecord& property : record->child("Properties70").children) {
      if (property[0].bytes == name) return property;
    }
  }
  return none;
}

double FbxProperties::part(std::string_view name, std::size_t index, double otherwise) const {
  const FbxValue found = find(name)[kFirstValue + index];
  if (!std::isfinite(found.number)) throw Refusal::damaged(fmt::format("a value of \"{}\" is not a number", name));
  return found.bytes.empty() ? otherwise : found.number;
}

Vector FbxProperties::vector(std::string_view name, double otherwise) const {
  return {part(name, 0, otherwise), part(name, 1, otherwise), part(name, 2, otherwise)};
}

FbxObjects::FbxObjects(const FbxRecord& root) : root_(root) {
  std::map<std::int64_t, const FbxRecord*> by_id;
  for (const FbxRecord& object : root.child("Objects").children) by_id[object[0].integer] = &object;
  for (const FbxRecord& connection : root.child("Connections").children) {
    const auto child = by_id.find(connection[1].integer);
    const auto parent = by_id.find(connection[2].integer);
    if (child == by_id.end() || parent == by_id.end()) continue;
    children_.insert({parent->second, {child->second, &connection}});
    parents_.insert({child->second, {parent->second, &connection}});
  }
}

std::vector<const FbxRecord*> FbxObjects::all(std::string_view type) const {
  std::vector<const FbxRecord*> objects;
  for (const FbxRecord& object : root_.child("Objects").children) {
    if (object.name == type) objects.push_back(&object);
  }
  return objects;
}

std::vector<FbxObjects::Link> FbxObjects::children(const FbxRecord& object, std::string_view type) const {
  return links_of(children_, object, type);
}

std::vector<FbxObjects::Link> FbxObjects::parents(const FbxRecord& object, std::string_view type) const {
  return links_of(parents_, object, type);
}

std::vector<FbxObjects::Link> FbxObjects::links_of(const Links& links, const FbxRecord& object, std::string_view type) {
  std::vector<Link> found;
  for (auto [link, end] = links.equal_range(&object); link != end; ++link) {
    if (link->second.object->name == type) found.push_back(link->second);
  }
  return found;
}

FbxProperties FbxObjects::properties(const FbxRecord& object) const {
  for (const FbxRecord& type : root_.child("Definitions").children) {
    if (type[0].bytes == object.name) return FbxProperties(object, &type.child("PropertyTemplate"));
  }
  return FbxProperties(object);
}

std::string name_of(const FbxRecord& object) {
  // A binary file has the class after the name and a zero, and a text file has it before two colons.
  const std::string_view whole = object[1].bytes;
  if (const std::size_t end = whole.find('\0'); end != std::string_view::npos) return decode_text(whole.substr(0, end));
  const std::size_t colons = whole.find("::");
  return decode_text(colons == std::string_view::npos ? whole : whole.substr(colons + 2));
}

}  // namespace mocapd
