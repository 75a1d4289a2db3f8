#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "json/field.hpp"

namespace mocapd {

/// A piece of JSON Schema, with the definitions that it refers to.
struct Schema {
  OrderedJson json = OrderedJson::object();
  OrderedJson definitions = OrderedJson::object();

  static Schema of(OrderedJson json) { return {std::move(json)}; }
  static Schema any_of(std::initializer_list<Schema> choices, const char* keyword = "anyOf");

  /// Takes in the definitions of `part`, and gives the rest of it.
  const OrderedJson& include(const Schema& part);

  /// With more keywords, which replace any of the same names.
  Schema with(const OrderedJson& keywords) const;
  /// It lets null through too. A reference stays as it is, so its definition has to allow that.
  Schema or_null() const;
  /// A reference to this, as the definition `name`.
  Schema named(const std::string& name) const;
};

/// How one kind of value is described, read and written.
template <class Value>
struct ValueType {
  Schema schema;
  /// Throws InputError if the field is absent or wrong.
  std::function<Value(const Field&)> read;
  /// Empty for a value that is never written.
  std::function<OrderedJson(const Value&)> write;

  ValueType described_as(Schema other) const { return {std::move(other), read, write}; }
  ValueType with(const OrderedJson& keywords) const { return described_as(schema.with(keywords)); }
};

namespace value {

ValueType<bool> boolean();
ValueType<double> number(double least, double most);
ValueType<std::chrono::duration<double>> seconds(double least, double most);
ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most);
/// An empty one is written as absent, and so is an empty name.
ValueType<std::string> text();
/// See Field::name.
ValueType<std::string> name();
/// See Field::file_path.
ValueType<std::filesystem::path> path();

/// One of `names`, which are in the order of the values and outlive the result.
template <class Enum>
ValueType<Enum> choice(std::span<const std::string_view> names) {
  return {Schema::of({{"enum", std::vector(names.begin(), names.end())}}),
          [names](const Field& field) { return static_cast<Enum>(field.choice(names)); },
          [names](const Enum& chosen) { return OrderedJson(names[static_cast<std::size_t>(chosen)]); }};
}

/// `Container` may be a set.
template <class Value, class Container = std::vector<Value>>
ValueType<Container> list(const ValueType<Value>& element, std::size_t limit) {
  ValueType<Container> type;
  type.schema.json = {{"type", "array"}, {"items", type.schema.include(element.schema)}, {"maxItems", limit}};
  type.read = [read = element.read, limit](const Field& field) {
    if (!field) field.fail_expecting("a list");
    Container all;
    for (const Field& one : field.elements(limit)) {
      Value value{};  // It stands in for one that is wrong, so that the rest keep their places.
      one.read_apart([&] { value = read(one); });
      all.insert(all.end(), std::move(value));
    }
    return all;
  };
  return type;
}

/// An object with any keys. An empty one is written as absent.
template <class Value>
ValueType<std::map<std::string, Value>> map(const ValueType<Value>& member) {
  ValueType<std::map<std::string, Value>> type;
  type.schema.json = {{"type", "object"}, {"additionalProperties", type.schema.include(member.schema)}};
  type.read = [read = member.read](const Field& field) {
    std::map<std::string, Value> all;
    for (const auto& [key, one] : field.members()) all[key] = read(one);
    return all;
  };
  if (!member.write) return type;
  type.write = [write = member.write](const std::map<std::string, Value>& all) {
    OrderedJson json;
    for (const auto& [key, one] : all) json[key] = write(one);
    return json;
  };
  return type;
}

}  // namespace value

}  // namespace mocapd
