#include <fstream>
#include <random>

#include <nlohmann/json.hpp>

#include "config/character_json.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_starting(const SteppedShow& show, std::string_view start) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(show.state_dir())) {
    if (entry.path().filename().string().starts_with(start)) paths.push_back(entry.path());
  }
  return paths;
}

fs::path journal_of(const SteppedShow& show) {
  const std::vector<fs::path> journals = files_starting(show, "journal-");
  REQUIRE(journals.size() == 1);
  return journals[0];
}

std::string bytes_in(const fs::path& path) { return std::string(FileBytes(path, 1U << 30U).view()); }
void put_bytes(const fs::path& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

/// What a restart has to keep, from the running show and not by way of the store.
std::string summary_of(SteppedShow& show) {
  const auto plan = show.show().editor.plan();
  std::string summary;
  for (const CharacterId id : plan->present.cast.ids()) {
    const Character& character = plan->present.cast[id];
    const CharacterStatus status = status_of(character, plan->tick);
    summary += fmt::format("{} {} {} {} {} {}", id, status.revision, status.state == PlayState::Paused, status.speed,
                           status.item.value_or(0), to_text(to_saved_json(character.settings(*character.playlist))));
    for (const Item& item : character.playlist->items) summary += fmt::format(" {}", item.id);
    summary += '\n';
  }
  for (const auto& change : plan->schedule) summary += fmt::format("scheduled {}\n", change->id);
  return summary;
}

Playlist long_playlist(std::size_t items) { return {std::vector(items, Item{.clip = "01_01", .in = 1_s, .out = 2_s})}; }

void relabel(SteppedShow& show, std::size_t index, const std::string& label) {
  show.make([=](Draft& draft) {
    Playlist playlist = *draft[1].playlist;
    playlist.items[index].label = label;
    draft.edit_playlist(1, playlist);
  });
}

void change_at_random(SteppedShow& show, std::mt19937& random) {
  const Cast cast = show.show().editor.plan()->present.cast;
  const CharacterId id = cast.ids()[random() % cast.size()];
  const auto kind = random() % 8;
  const auto number = random();
  const auto schedule = show.show().editor.plan()->schedule;
  if (kind == 0 && !schedule.empty()) return static_cast<void>(show.show().editor.cancel(schedule.front()->id));
  if (kind <= 1) return static_cast<void>(show.change(paused_now, static_cast<Tick>(1'000'000 + number % 100)));
  show.make([=](Draft& draft) {
    if (kind == 2) {
      return static_cast<void>(draft.create({.name = std::to_string(number), .playlist = long_playlist(3)}));
    }
    if (kind == 3 && id != 1) return draft.remove(id);
    if (kind == 4) {
      return draft.change_playback(
          id, [](const Playback& playback, FineTick tick) { return playback.at_speed(tick, 2).paused(tick); });
    }
    Playlist playlist = *draft[id].playlist;
    const auto place = playlist.items.begin() + static_cast<std::ptrdiff_t>(number % playlist.items.size());
    if (kind == 5) playlist.items.insert(place, {.id = draft.new_item_id(), .clip = "01_01", .out = 3_s});
    if (kind == 6 && playlist.items.size() > 1) playlist.items.erase(place);
    if (kind == 7) std::rotate(playlist.items.begin(), place, playlist.items.end());
    draft.edit_playlist(id, playlist);
  });
}

TEST_CASE("after any changes, a restart brings back just what was there") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  SteppedShow show({.characters = 3, .keeps_state = true});
  for (int round = 0; round < 4; ++round) {
    for (int n = 0; n < 15; ++n) change_at_random(show, random);
    const std::string before = summary_of(show);
    show.restart();
    REQUIRE(summary_of(show) == before);
  }
  CHECK(files_starting(show, "state.").size() == 1);
}

TEST_CASE("a record is as large as its change, whatever else is on the stage") {
  SteppedShow show({.characters = 300, .keeps_state = true});
  show.make([](Draft& draft) { draft.set_playlist(1, long_playlist(2000)); });
  const std::string snapshot = bytes_in(show.state_dir() / "state.json");
  const std::uintmax_t before = fs::file_size(journal_of(show));
  show.change(paused_now);
  relabel(show, 1000, "changed");
  CHECK(fs::file_size(journal_of(show)) - before < 1500);
  CHECK((bytes_in(show.state_dir() / "state.json") == snapshot));
}

TEST_CASE("a torn last record loses that change and no other") {
  SteppedShow show({.keeps_state = true});
  relabel(show, 0, "acknowledged");
  const std::string acknowledged = summary_of(show);
  const fs::path path = journal_of(show);
  const std::size_t whole = fs::file_size(path);
  relabel(show, 1, "in flight");
  const std::string snapshot = bytes_in(show.state_dir() / "state.json");
  const std::string journal = bytes_in(path);

  std::vector<std::string> tears = {journal.substr(0, journal.size() - 1),
                                    journal.substr(0, whole + 9) + std::string(40, '\0') + journal.substr(whole + 49)};
  for (std::size_t size = whole; size < journal.size(); size += 53) tears.push_back(journal.substr(0, size));
  for (const std::string& torn : tears) {
    show.restart([&] {
      fs::remove(journal_of(show));
      put_bytes(show.state_dir() / "state.json", snapshot);
      put_bytes(path, torn);
    });
    REQUIRE(summary_of(show) == acknowledged);
  }
}

TEST_CASE("a journal that is damaged in the middle is used up to there, and is kept") {
  SteppedShow show({.keeps_state = true});
  relabel(show, 0, "before");
  const std::string before = summary_of(show);
  const std::size_t good = fs::file_size(journal_of(show));
  relabel(show, 1, "damaged");
  relabel(show, 2, "after");
  std::string journal = bytes_in(journal_of(show));
  journal[good] = '?';
  show.restart([&] { put_bytes(journal_of(show), journal); });
  CHECK(summary_of(show) == before);
  CHECK(std::ranges::count(files_starting(show, "journal-"), journal, bytes_in) == 1);
}

TEST_CASE("a long journal gives way to a snapshot, and a kill before that is written loses nothing") {
  SteppedShow show({.keeps_state = true});
  while (fs::file_size(journal_of(show)) < 1'100'000) {
    show.make([](Draft& draft) { draft.set_playlist(1, long_playlist(2000)); });
  }
  const fs::path old_path = journal_of(show);
  const std::string old_journal = bytes_in(old_path);
  const std::string old_snapshot = bytes_in(show.state_dir() / "state.json");
  show.show().do_chores();
  relabel(show, 5, "in the next journal");
  CHECK(fs::file_size(journal_of(show)) < 1000);

  const std::string before = summary_of(show);
  const int written = GENERATE(0, 1, 2);  // Of the snapshot and the removal of the old journal.
  show.restart([&] {
    if (written < 2) put_bytes(old_path, old_journal);
    if (written < 1) put_bytes(show.state_dir() / "state.json", old_snapshot);
  });
  CHECK((summary_of(show) == before));
  CHECK(files_starting(show, "").size() == 2);
}

TEST_CASE("the item that playing has reached, and a scheduled change that has landed, are saved with no command") {
  SteppedShow show({.hertz = 10, .characters = 40, .keeps_state = true});
  show.change(paused_now, 5);
  show.play(13);
  show.restart();
  const Cast cast = show.show().editor.cast();
  CHECK(show.show().editor.plan()->schedule.empty());
  CHECK(status_of(cast[1], 0).state == PlayState::Paused);
  CHECK(status_of(cast[1], 0).label == "first");
  CHECK(std::ranges::count(status_of({cast, 0}), "second", &CharacterStatus::label) == 39);
}

TEST_CASE("a change is saved even after the folder has been emptied") {
  SteppedShow show({.keeps_state = true});
  for (const fs::path& path : files_starting(show, "")) fs::remove(path);
  relabel(show, 0, "kept");
  const std::string before = summary_of(show);
  show.restart();
  CHECK(summary_of(show) == before);
}

TEST_CASE("no two characters or items get one id, whatever the saved counters say") {
  SteppedShow show({.characters = 2, .keeps_state = true});
  show.make([](Draft& draft) { draft.create({.name = "made", .playlist = long_playlist(2)}); });
  show.restart();
  const std::uint64_t counter = GENERATE(as<std::uint64_t>(), 0, 1, 3, 4'294'967'297);
  const bool has_twins = GENERATE(false, true);
  show.restart([&] {
    Json state = Json::parse(bytes_in(show.state_dir() / "state.json"));
    state["next_character_id"] = state["next_item_id"] = counter;
    if (has_twins) state["characters"][1]["ids"] = state["characters"][0]["ids"];
    put_bytes(show.state_dir() / "state.json", state.dump());
  });
  show.make([](Draft& draft) { draft.create({.name = "later", .playlist = long_playlist(2)}); });

  const Cast cast = show.show().editor.plan()->present.cast;
  std::set<ItemId> items;
  for (const CharacterId id : cast.ids()) {
    for (const Item& item : cast[id].playlist->items) items.insert(item.id);
  }
  CHECK(std::set(cast.ids().begin(), cast.ids().end()).size() == 4);
  CHECK(items.size() == 10);
}

TEST_CASE("a fresh start is from the stage file, and what it set aside can be put back") {
  SteppedShow show({.keeps_state = true});
  relabel(show, 0, "edited");
  const std::string edited = summary_of(show);
  show.restart({}, StateStore::Start::Fresh);
  CHECK(show.show().editor.cast().require("1").playlist->items[0].label == "first");

  show.restart([&] { fs::rename(files_starting(show, "state.superseded-").at(0), show.state_dir() / "state.json"); });
  CHECK(summary_of(show) == edited);
}

}  // namespace
}  // namespace mocapd::testing
