#include "json/value_type.hpp"

#include <cmath>

#include "support/text.hpp"

namespace mocapd {

namespace {

/// A whole bound has no fraction in the schema.
OrderedJson bound(double value) {
  return value == std::floor(value) ? OrderedJson(static_cast<std::int64_t>(value)) : OrderedJson(value);
}

OrderedJson text_or_absent(const std::string& text) { return text.empty() ? OrderedJson() : OrderedJson(text); }

}  // namespace

Schema Schema::any_of(std::initializer_list<Schema> choices, const char* keyword) {
  Schema schema;
  for (const Schema& choice : choices) schema.json[keyword].push_back(schema.include(choice));
  return schema;
}

const OrderedJson& Schema::include(const Schema& part) {
  definitions.update(part.definitions);
  return part.json;
}

Schema Schema::with(const OrderedJson& keywords) const {
  Schema schema = *this;
  schema.json.update(keywords);
  return schema;
}

Schema Schema::or_null() const {
  Schema schema = *this;
  if (json.contains("type")) schema.json["type"] = OrderedJson::array({json["type"], "null"});
  if (json.contains("enum")) schema.json["enum"].push_back(nullptr);
  if (json.contains("anyOf")) schema.json["anyOf"].push_back({{"type", "null"}});
  return schema;
}

Schema Schema::named(const std::string& name) const {
  Schema reference{{{"$ref", "#/definitions/" + name}}, definitions};
  reference.definitions[name] = json;
  return reference;
}

namespace value {

ValueType<bool> boolean() {
  return {Schema::of({{"type", "boolean"}}), &Field::boolean, [](bool is_set) { return OrderedJson(is_set); }};
}

ValueType<double> number(double least, double most) {
  return {Schema::of({{"type", "number"}, {"minimum", bound(least)}, {"maximum", bound(most)}}),
          [=](const Field& field) { return field.number(least, most); },
          [](double given) { return OrderedJson(given); }};
}

ValueType<std::chrono::duration<double>> seconds(double least, double most) {
  using Duration = std::chrono::duration<double>;
  return {number(least, most).schema, [=](const Field& field) { return Duration(field.number(least, most)); },
          [](Duration given) { return OrderedJson(given.count()); }};
}

ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most) {
  return {Schema::of({{"type", "integer"}, {"minimum", least}, {"maximum", most}}),
          [=](const Field& field) { return field.whole_number(least, most); },
          [](std::uint64_t given) { return OrderedJson(given); }};
}

ValueType<std::string> text() { return {Schema::of({{"type", "string"}}), &Field::text, text_or_absent}; }

ValueType<std::string> name() {
  return {text().schema.with({{"minLength", 1}, {"maxLength", kLongestName}}), &Field::name, text_or_absent};
}

ValueType<std::filesystem::path> path() { return {text().schema, &Field::file_path}; }

}  // namespace value

}  // namespace mocapd
