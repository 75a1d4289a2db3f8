#include "stream/farewells.hpp"

#include "wire/wire.hpp"

namespace mocapd {

void Farewells::say(Outlet& outlet, RunId run_id, Clock::Time now, const std::function<bool(CharacterId)>& is_back) {
  constexpr std::size_t kMostADatagram = 100;  // So that one fits the smallest.
  std::erase_if(unsaid_, [&](const auto& entry) { return is_back(entry.first); });
  if (!outlet.can_reply()) return;

  std::vector<CharacterId> characters;
  for (auto& [character, unsaid] : unsaid_) {
    if (unsaid.due > now) continue;
    characters.push_back(character);
    unsaid = {unsaid.times - 1, now + kPause};
  }
  std::erase_if(unsaid_, [](const auto& entry) { return entry.second.times == 0; });
  for (std::span<const CharacterId> rest = characters; !rest.empty();) {
    const std::size_t count = outlet.takes_datagrams() ? std::min(rest.size(), kMostADatagram) : rest.size();
    outlet.reply(encode_farewell(rest.first(count), run_id));
    rest = rest.subspan(count);
  }
}

}  // namespace mocapd
