#include "control/openrpc.hpp"

#include "config/character_json.hpp"
#include "config/cue_json.hpp"
#include "config/playlist_json.hpp"
#include "control/method.hpp"

namespace mocapd {
namespace {

/// See Slot::type.
OrderedJson schema_of(std::string_view type) {
  if (const std::size_t bar = type.find('|'); bar != std::string_view::npos) {
    OrderedJson schema = schema_of(type.substr(0, bar));
    const OrderedJson rest = schema_of(type.substr(bar + 1));
    const char* key = schema.contains("enum") ? "enum" : "type";
    if (!schema[key].is_array()) schema[key] = OrderedJson::array({schema[key]});
    for (const OrderedJson& one : rest[key]) schema[key].push_back(one);
    return schema;
  }
  if (type.ends_with("[]")) return {{"type", "array"}, {"items", schema_of(type.substr(0, type.size() - 2))}};
  if (type.starts_with('#')) return {{"$ref", "#/components/schemas/" + std::string(type.substr(1))}};
  if (type.starts_with('\'')) return {{"enum", OrderedJson::array({type.substr(1, type.size() - 2)})}};
  return {{"type", type}};
}

OrderedJson schema_of(const Slot& slot) { return slot.key ? slot.key->schema.json : schema_of(slot.type); }

/// The tables of fields refer to their definitions where a stage's schema has them.
void refer_to_components(OrderedJson& json) {
  if (json.contains("$ref")) {
    const std::string reference = json["$ref"];
    json["$ref"] = schema_of("#" + reference.substr(reference.rfind('/') + 1))["$ref"];
  }
  if (!json.is_structured()) return;
  for (OrderedJson& part : json) refer_to_components(part);
}

OrderedJson describe_result(const Method& method) {
  OrderedJson schema = {{"type", "object"}, {"properties", OrderedJson::object()}};
  for (const Slot& slot : method.result) {
    schema["properties"][slot.name] = schema_of(slot);
    schema["properties"][slot.name]["description"] = slot.meaning;
    if (slot.is_required) schema["required"].push_back(slot.name);
  }
  return {{"name", "result"}, {"schema", std::move(schema)}};
}

OrderedJson describe_method(const Method& method) {
  OrderedJson parameters = OrderedJson::array();
  for (const bool required : {true, false}) {  // OpenRPC wants them in this order.
    for (const Slot& slot : method.parameters) {
      if (slot.is_required != required) continue;
      parameters.push_back(
          {{"name", slot.name}, {"description", slot.meaning}, {"required", required}, {"schema", schema_of(slot)}});
    }
  }
  return {{"name", method.name},
          {"summary", method.summary},
          {"paramStructure", "by-name"},
          {"params", std::move(parameters)},
          {"result", describe_result(method)}};
}

}  // namespace

OrderedJson openrpc_document() {
  OrderedJson document = {{"openrpc", "1.3.2"}, {"info", {{"title", "mocapd control"}, {"version", MOCAPD_VERSION}}}};
  for (const Method& method : methods()) document["methods"].push_back(describe_method(method));
  for (const Schema& schema :
       {item_list().schema, compiled_item_schema(), character_fields().schema(), cue_sheet().schema}) {
    document["components"]["schemas"].update(schema.definitions);
  }
  refer_to_components(document);
  return document;
}

}  // namespace mocapd
