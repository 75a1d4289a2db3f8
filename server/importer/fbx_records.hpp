#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mocapd {

struct FbxValue {
  std::string_view bytes;  ///< Where the file has it. A string is without its quotes or its length.
  double number = 0;
  std::int64_t integer = 0;
};

/// One entry in the tree that an FBX file is, in text or in binary.
struct FbxRecord {
  std::string_view name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  /// An empty value if there are too few.
  FbxValue operator[](std::size_t index) const { return index < values.size() ? values[index] : FbxValue{}; }

  /// The first child of that name, or an empty record.
  const FbxRecord& child(std::string_view child_name) const;
};

bool is_binary_fbx(std::string_view file);

/// The file's records, which point into it. An array's value is its length. Its elements are left to assimp, except
/// for those of a `KeyAttrFlags` that is not compressed, which are the values of its child `a`.
///
/// It throws `Refusal` for a file that is too old, cut short or not FBX, some of which assimp would read in part.
FbxRecord read_fbx_records(std::string_view file);

}  // namespace mocapd
