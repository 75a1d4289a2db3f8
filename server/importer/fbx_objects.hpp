#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "importer/fbx_records.hpp"
#include "importer/fbx_transform.hpp"

namespace mocapd {

/// The properties of a record, with those of its template for any that it lacks.
class FbxProperties {
 public:
  explicit FbxProperties(const FbxRecord& owner, const FbxRecord* defaults = nullptr)
      : owner_(owner), defaults_(defaults) {}

  /// Each is empty if there is no such property.
  std::string_view name_in_file(std::string_view name) const { return find(name)[0].bytes; }
  FbxValue value(std::string_view name) const { return find(name)[kFirstValue]; }

  /// These throw `Refusal` for a number that is not finite.
  double number(std::string_view name, double otherwise) const { return part(name, 0, otherwise); }
  Vector vector(std::string_view name, double otherwise = 0) const;

 private:
  static constexpr std::size_t kFirstValue = 4;  ///< It follows the name, two types and the flags.

  const FbxRecord& find(std::string_view name) const;
  double part(std::string_view name, std::size_t index, double otherwise) const;

  const FbxRecord& owner_;
  const FbxRecord* defaults_;
};

/// A file's objects, and which is connected to which. An object's values are its id, its name and its kind.
class FbxObjects {
 public:
  struct Link {
    const FbxRecord* object;      ///< The one at the other end.
    const FbxRecord* connection;  ///< Its values are a type, the child's id and the parent's id.
  };

  explicit FbxObjects(const FbxRecord& root);

  /// Each is in the file's order, and keeps to the records of one name, such as "Model".
  std::vector<const FbxRecord*> all(std::string_view type) const;
  std::vector<Link> children(const FbxRecord& object, std::string_view type) const;
  std::vector<Link> parents(const FbxRecord& object, std::string_view type) const;

  FbxProperties properties(const FbxRecord& object) const;

 private:
  using Links = std::multimap<const FbxRecord*, Link>;

  static std::vector<Link> links_of(const Links& links, const FbxRecord& object, std::string_view type);

  const FbxRecord& root_;
  Links children_;
  Links parents_;
};

/// An object's name without its class, as UTF-8.
std::string name_of(const FbxRecord& object);

}  // namespace mocapd
