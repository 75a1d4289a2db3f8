#include "json/field_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mocapd {

Schema KeyDescription::full_schema() const {
  if (schema.json.contains("$ref")) return schema;  // Draft 7 ignores whatever stands beside a reference.
  Schema full = is_required ? schema : schema.or_null();
  if (!meaning.empty()) full = Schema{{{"description", meaning}}, full.definitions}.with(full.json);
  if (!usual.is_null() && usual.is_primitive()) full.json["default"] = usual;
  return full;
}

Schema object_schema(std::span<const KeyDescription> keys, std::span<const std::string_view> ignored) {
  Schema schema =
      Schema::of({{"type", "object"}, {"properties", OrderedJson::object()}, {"additionalProperties", false}});
  for (const KeyDescription& key : keys) {
    schema.json["properties"][key.name] = schema.include(key.full_schema());
    if (key.is_required) schema.json["required"].push_back(key.name);
  }
  // Editors suggest properties, and not patterns.
  if (!ignored.empty()) {
    schema.json["patternProperties"][fmt::format("^({})$", fmt::join(ignored, "|"))] = {
        {"description", "This has no effect."}};
  }
  return schema;
}

}  // namespace mocapd
