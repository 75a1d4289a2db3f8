#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "importer/fbx_records.hpp"

namespace mocapd {

/// Changes to the copy of an FBX file that assimp is given. A binary file keeps its length, since it holds offsets.
class FbxEdits {
 public:
  explicit FbxEdits(std::string_view file) : file_(file), is_binary_(is_binary_fbx(file)) {}

  /// Misspells the name of a record or a property, so that assimp passes over it.
  void hide(std::string_view name);

  /// Replaces an object's name with a number, which `label_in` finds again in whatever assimp makes of the object.
  void label(const FbxValue& name, std::size_t number);

  void set(const FbxValue& value, std::int64_t integer);

  std::string edited_file() const;

 private:
  struct Edit {
    std::size_t size;  ///< The bytes that it replaces.
    std::string bytes;
  };

  void replace(std::string_view part, std::string bytes);

  std::string_view file_;
  bool is_binary_;
  std::map<std::size_t, Edit> edits_;  ///< By offset.
};

std::optional<std::size_t> label_in(std::string_view name);

}  // namespace mocapd
