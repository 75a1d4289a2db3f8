#include "stage/playlist_edit.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "config/playlist_json.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostOps = 10'000;

enum class Op { Insert, Update, Move, Remove };
constexpr std::array<std::string_view, 4> kOpNames = {"insert", "update", "move", "remove"};

class Editor {
 public:
  Editor(Draft& draft, Playlist playlist) : draft_(draft), playlist_(std::move(playlist)) {}

  void apply(const Field& op) {
    op.allow({"op", "id", "item", "before"});
    switch (static_cast<Op>(op["op"].choice(kOpNames))) {
      case Op::Insert:
        return insert(op.allow({"op", "item", "before"}));
      case Op::Update:
        return update(op.allow({"op", "id", "item"}));
      case Op::Move:
        return move(op.allow({"op", "id", "before"}));
      case Op::Remove:
        playlist_.items.erase(item_at(op.allow({"op", "id"})["id"]));
    }
  }

  std::vector<ItemId> finish(CharacterId character) {
    // Only an error needs to know where each item was.
    std::map<std::size_t, const std::string*> sources_by_index;
    for (std::size_t index = 0; index < playlist_.items.size(); ++index) {
      if (const auto source = sources_.find(playlist_.items[index].id); source != sources_.end()) {
        sources_by_index[index] = &source->second;
      }
    }
    try {
      draft_.edit_playlist(character, std::move(playlist_));
    } catch (const InputError& error) {
      for (const auto& [index, source] : sources_by_index) {
        const std::string item = index_path("items", index);
        if (error.path().starts_with(item)) {
          throw InputError(error.fault(), error.reason(), *source + error.path().substr(item.size()));
        }
      }
      throw;
    }
    return inserted_;
  }

 private:
  std::vector<Item>::iterator item_at(const Field& name) {
    return playlist_.items.begin() + static_cast<std::ptrdiff_t>(find_item(playlist_, name));
  }
  std::vector<Item>::iterator place_for(const Field& op) {
    return op["before"] ? item_at(op["before"]) : playlist_.items.end();
  }

  void insert(const Field& op) {
    if (!op["item"]) op["item"].fail_expecting("an object");
    Item& item = *playlist_.items.insert(place_for(op), item_fields().read(op["item"]));
    item.id = inserted_.emplace_back(draft_.new_item_id());
    sources_[item.id] = op["item"].path();
  }

  void update(const Field& op) {
    Item& item = *item_at(op["id"]);
    item = updated_item(item, op["item"]);
    sources_[item.id] = op["item"].path();
  }

  void move(const Field& op) {
    const auto item = item_at(op["id"]);
    const auto place = place_for(op);
    if (item < place) {
      std::rotate(item, item + 1, place);
    } else {
      std::rotate(place, item, item + 1);
    }
  }

  Draft& draft_;
  Playlist playlist_;
  std::vector<ItemId> inserted_;
  std::map<ItemId, std::string> sources_;  ///< The path of the op that last wrote each item.
};

}  // namespace

std::optional<std::size_t> item_named(const Playlist& playlist, const Field& name) {
  if (!name.is_text() && !name.is_number()) name.fail_expecting("an item's id or label");
  const std::vector<Item>& items = playlist.items;
  const auto found = name.is_text() ? std::ranges::find(items, name.text(), &Item::label)
                                    : std::ranges::find(items, name.whole_number(0, kMostExactInteger), &Item::id);
  if (found == items.end() || (name.is_text() && found->label.empty())) return std::nullopt;
  return static_cast<std::size_t>(found - items.begin());
}

std::size_t find_item(const Playlist& playlist, const Field& name) {
  if (const std::optional<std::size_t> index = item_named(playlist, name)) return *index;
  if (name.is_number()) {
    name.fail(fmt::format("the playlist has no item {}", name.whole_number(0, kMostExactInteger)), Fault::UnknownItem);
  }
  std::vector<std::string> labels;
  for (const Item& item : playlist.items) {
    if (!item.label.empty()) labels.push_back(item.label);
  }
  name.fail(fmt::format("no item has the label {}; {}", in_quotes(name.text()), suggestion(name.text(), labels)),
            Fault::UnknownItem);
}

std::vector<ItemId> apply_ops(Draft& draft, CharacterId character, Playlist playlist, const Field& ops) {
  Editor editor(draft, std::move(playlist));
  for (const Field& op : ops.elements(kMostOps)) editor.apply(op);
  return editor.finish(character);
}

}  // namespace mocapd
