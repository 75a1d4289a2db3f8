#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "json/value_type.hpp"

namespace mocapd {

/// What a table says of one key, whatever it is read into.
struct KeyDescription {
  std::string_view name;
  std::string_view meaning;  ///< Whole sentences. It is empty where a definition has them.
  Schema schema;
  bool is_required = false;
  OrderedJson usual;  ///< What is written for its default, or null.

  /// The schema of its value in an object, with the meaning and the default.
  Schema full_schema() const;
};

/// The schema of an object with these keys. It lets `ignored` keys through, and does not offer them.
Schema object_schema(std::span<const KeyDescription> keys, std::span<const std::string_view> ignored);

/// The keys of one kind of JSON object, and where each goes in an `Owner`. Reading, writing, checking for unknown keys
/// and the JSON Schema all follow from it. A key that is absent or null leaves the owner's own default.
template <class Owner>
class FieldTable {
 public:
  using Reader = std::function<void(const Field& field, Owner& owner)>;
  using Writer = std::function<OrderedJson(const Owner& owner)>;

  // Each of these adds to the table, and returns it.

  /// `member` is a pointer to a member, or a function that gives a reference to one. That may be a std::optional.
  template <class Member, class Value>
  FieldTable& add(std::string_view name, Member member, const ValueType<Value>& type, std::string_view meaning = {}) {
    const auto read = [member, of_value = type.read](const Field& field, Owner& owner) {
      assign(std::invoke(member, owner), of_value(field));
    };
    const auto write = [member, of_value = type.write](const Owner& owner) {
      return written(of_value, std::invoke(member, owner));
    };
    return add_custom(name, type.schema, meaning, read, type.write ? Writer(write) : Writer());
  }

  /// For a key that is not simply one member.
  FieldTable& add_custom(std::string_view name, Schema schema, std::string_view meaning, Reader read,
                         Writer write = {}) {
    keys_.push_back({name, meaning, std::move(schema), false, write ? write(Owner()) : OrderedJson()});
    names_.push_back(name);
    readers_.push_back(std::move(read));
    writers_.push_back(std::move(write));
    return *this;
  }

  /// The keys of another table, which go into one member.
  template <class Part, class Member>
  FieldTable& add_all(const FieldTable<Part>& table, Member member) {
    for (std::size_t n = 0; n < table.keys_.size(); ++n) {
      const KeyDescription& key = table.keys_[n];
      const auto read = [member, of_part = table.readers_[n]](const Field& field, Owner& owner) {
        of_part(field, std::invoke(member, owner));
      };
      const auto write = [member, of_part = table.writers_[n]](const Owner& owner) {
        return of_part(std::invoke(member, owner));
      };
      add_custom(key.name, key.schema, key.meaning, read, table.writers_[n] ? Writer(write) : Writer());
      if (key.is_required) required();
    }
    return *this;
  }

  /// The key that was added last has to be there.
  FieldTable& required() {
    keys_.back().is_required = true;
    keys_.back().usual = nullptr;
    return *this;
  }

  /// Keys that are accepted, and have no effect.
  FieldTable& ignoring(std::span<const std::string_view> names) {
    ignored_ = names;
    return *this;
  }

  /// What is done with the whole object once its keys have been read, such as checking that they go together.
  FieldTable& then(Reader finish) {
    finish_ = std::move(finish);
    return *this;
  }

  // The readers throw InputError.

  Owner read(const Field& object) const {
    Owner owner;
    read_into(object.allow(names_, ignored_), owner);
    return owner;
  }

  /// Reads its own keys from an object that may have others.
  void read_into(const Field& object, Owner& owner) const {
    for (std::size_t n = 0; n < keys_.size(); ++n) {
      if (const Field field = object[names_[n]]; field || keys_[n].is_required) readers_[n](field, owner);
    }
    if (finish_) finish_(object, owner);
  }

  enum class Defaults { Written, LeftOut };

  OrderedJson write(const Owner& owner, Defaults defaults = Defaults::Written) const {
    OrderedJson json = OrderedJson::object();
    for (std::size_t n = 0; n < keys_.size(); ++n) {
      OrderedJson value = writers_[n] ? writers_[n](owner) : OrderedJson();
      if (value.is_null() || (defaults == Defaults::LeftOut && value == keys_[n].usual)) continue;
      json[names_[n]] = std::move(value);
    }
    return json;
  }

  std::span<const KeyDescription> keys() const { return keys_; }
  Schema schema() const { return object_schema(keys_, ignored_); }

  /// For a key whose value is such an object.
  ValueType<Owner> type() const {
    const auto table = std::make_shared<const FieldTable>(*this);  // Each table around it copies the reader.
    return {schema(), [table](const Field& object) { return table->read(object); }};
  }

 private:
  template <class Other>
  friend class FieldTable;

  template <class Target, class Value>
  static void assign(Target& target, Value value) {
    target = static_cast<Target>(std::move(value));
  }

  template <class Value, class Source>
  static OrderedJson written(const std::function<OrderedJson(const Value&)>& write, const Source& source) {
    return write(static_cast<Value>(source));
  }

  template <class Value, class Source>
  static OrderedJson written(const std::function<OrderedJson(const Value&)>& write,
                             const std::optional<Source>& source) {
    return source ? written(write, *source) : OrderedJson();
  }

  // These four have an entry for each key.
  std::vector<KeyDescription> keys_;
  std::vector<std::string_view> names_;
  std::vector<Reader> readers_;
  std::vector<Writer> writers_;

  std::span<const std::string_view> ignored_;
  Reader finish_;
};

}  // namespace mocapd
