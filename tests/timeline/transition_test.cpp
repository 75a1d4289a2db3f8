// What an audience sees of live changes at arbitrary moments, on a fake clock. docs/seams.md defines the measures.

#include <cstdlib>
#include <random>

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd::testing {
namespace {

constexpr Tick kRate = 60;
constexpr std::size_t kWatched = 36;  ///< Ticks after each change.

/// Each joint's place in the world, on each tick.
using Film = std::vector<std::vector<Vec3>>;

Film film_of(const Playback& playback, Tick first, Tick end) {
  const Rig& rig = playback.timeline().rig();
  Figure figure(rig.skeleton);
  Film film;
  for (Tick tick = first; tick < end; ++tick) {
    playback.sample(tick, figure);
    for (Vec3& point : film.emplace_back(to_world(rig.skeleton, figure.pose).positions)) {
      point /= rig.size();
      if (!std::isfinite(glm::length(point))) FAIL("a joint is not finite on tick " << tick);
    }
  }
  return film;
}

float sharpest_step(const Film& film, JointIndex joint) {
  float sharpest = 0;
  for (std::size_t n = 2; n < film.size(); ++n) {
    sharpest = worse(sharpest, glm::length(film[n][joint] - 2.0F * film[n - 1][joint] + film[n - 2][joint]));
  }
  return sharpest;
}

float lowest_in(const Film& film, JointIndex only = kNoJoint) {
  float lowest = 9;
  for (const std::vector<Vec3>& frame : film) {
    lowest = std::min(lowest, only == kNoJoint ? std::ranges::min(frame, {}, &Vec3::y).y : frame[only].y);
  }
  return lowest;
}

/// How much further planted toes travel than in the capture.
float slide_in(const Film& shown, const Film& captured, const Rig& rig, const Take& take) {
  float slide = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const JointIndex toe = rig.humanoid->map(Part::Toes, kSides[side]);
    for (std::size_t n = 1; n < captured.size(); ++n) {
      const auto step = [&](const Film& film) { return glm::length(across(film[n][toe] - film[n - 1][toe], kUp)); };
      const float height = captured[n][toe].y;
      const bool is_planted = step(captured) < 0.3F / kRate && height < take.toe_heights[side] / rig.size() + 0.06F;
      if (is_planted && shown[n][toe].y < height + 0.025F) slide += step(shown) - step(captured);
    }
  }
  return slide;
}

/// Sends a figure from one random moment of its takes to another.
class RandomCuts {
 public:
  RandomCuts(const std::vector<std::string>& names, unsigned seed) : rig_(real_capture(names[0])->rig), random_(seed) {
    for (const std::string& name : names) {
      takes_.push_back(std::make_shared<const Take>(make_take(real_capture(name), *rig_, false)));
    }
  }

  const Rig& rig() const { return *rig_; }
  const Take& take() const { return *takes_[chosen_]; }

  Playback next(Tick tick) {
    chosen_ = random_() % takes_.size();
    const auto tenths = static_cast<unsigned>(10 * (take().clip->duration().count() - 1.6));
    return whole(chosen_, 0.1 * static_cast<double>(1 + random_() % tenths), tick);
  }

  /// Of `only`, or of any joint, in all of the takes.
  float lowest(JointIndex only = kNoJoint) const {
    float lowest = 9;
    for (std::size_t n = 0; n < takes_.size(); ++n) {
      const auto ticks = static_cast<Tick>(takes_[n]->clip->duration().count() * kRate);
      lowest = std::min(lowest, lowest_in(film_of(whole(n, 0.05, 0), 0, ticks), only));
    }
    return lowest;
  }

 private:
  Playback whole(std::size_t take, double in, Tick tick) const {
    const Playlist playlist{{{.in = Seconds(in)}}};
    return {
        std::make_shared<const Timeline>(rig_, playlist, std::vector{takes_[take]}), {}, TickRate(kRate), tick, false};
  }

  std::shared_ptr<const Rig> rig_;
  std::vector<std::shared_ptr<const Take>> takes_;
  std::mt19937 random_;
  std::size_t chosen_ = 0;
};

/// Metres, over 100 changes.
struct Measures {
  int pops = 0;  ///< The changes that have one over 3 cm.
  float worst_pop = 0;
  float mean_slide = 0;
  float sink = 0;
  float crouch = 0;
};

Measures measure(RandomCuts cuts, Tick gap) {
  constexpr int kChanges = 100;
  const float floor = cuts.lowest();
  const float lowest_pelvis = cuts.lowest(cuts.rig().pelvis);
  Measures measures;
  Playback outgoing = cuts.next(0);
  Playback playback = outgoing;
  for (Tick tick = gap; tick <= kChanges * gap; tick += gap) {
    const Playback incoming = cuts.next(tick);
    const Film before = film_of(outgoing, tick - 15, tick + 2);
    const Film captured = film_of(incoming, tick, tick + Tick{kWatched});
    Film shown = film_of(playback, tick - 2, tick);
    playback = playback.replaced(tick, incoming.shared_timeline(), {});
    outgoing = incoming;
    const Film after = film_of(playback, tick, tick + std::min(gap, Tick{kWatched}));
    measures.sink = worse(measures.sink, floor - lowest_in(after));
    measures.crouch = worse(measures.crouch, lowest_pelvis - lowest_in(after, cuts.rig().pelvis));
    if (after.size() < kWatched) continue;

    shown.insert(shown.end(), after.begin(), after.end());
    float pop = 0;
    for (JointIndex joint = 0; joint < shown[0].size(); ++joint) {
      const float natural = std::max(sharpest_step(before, joint), sharpest_step(captured, joint));
      pop = worse(pop, sharpest_step(shown, joint) - natural);
    }
    measures.pops += pop > 0.03F ? 1 : 0;
    measures.worst_pop = worse(measures.worst_pop, pop);
    measures.mean_slide += slide_in(after, captured, cuts.rig(), cuts.take()) / kChanges;
  }
  return measures;
}

/// Empty if the corpus is absent.
std::vector<std::string> in_corpus(std::vector<std::string> names) {
  const char* corpus = std::getenv("MOCAPD_CORPUS");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  if (corpus == nullptr || !std::filesystem::is_directory(corpus)) return {};
  for (std::string& name : names) name = (std::filesystem::path(corpus) / name).string();
  return names;
}

TEST_CASE("live changes pop no joint, drag no foot and go under no floor") {
  const std::vector<std::string> takes =
      GENERATE(std::vector<std::string>{"01_01"}, in_corpus({"cmu-dance/05_04", "cmu-dance/05_06", "cmu-dance/05_11"}));
  if (takes.empty()) return;
  CAPTURE(takes);
  const Measures measures = measure({takes, 1}, 75);
  CHECK(measures.pops <= 5);
  CHECK(measures.worst_pop < 0.06F);
  CHECK(measures.mean_slide < 0.01F);
  CHECK(measures.sink < 0.01F);
}

TEST_CASE("changes to and from a boxer who ends on the floor put no knee or hand through it") {
  const Measures measures = measure({{"Boxing_Toes", "01_01"}, 1}, 75);
  CHECK(measures.sink < 0.01F);
  CHECK(measures.pops <= 5);
}

TEST_CASE("changes four times a second neither sink the feet nor crouch the figure") {
  const std::vector<std::string> takes =
      GENERATE(std::vector<std::string>{"Boxing_Toes"}, in_corpus({"cmu/02_01_walk", "cmu/02_02_walk"}));
  if (takes.empty()) return;
  CAPTURE(takes);
  const Measures measures = measure({takes, 1}, 15);
  CHECK(measures.sink < 0.01F);
  CHECK(measures.crouch < 0.08F);
}

TEST_CASE("a live change to the motion that is already playing does not show") {
  const auto rig = real_capture("01_01");
  const Seconds in = GENERATE(1_s, 4.5_s, 16_s);
  const Playback playing(compile(rig, {{{.in = in}}}), {}, TickRate(kRate), 0, false);
  const Film unbroken = film_of(playing, 30, 66);
  const Film changed = film_of(playing.replaced(30, compile(rig, {{{.in = in + 0.5_s}}}), {}), 30, 66);
  float widest = 0;
  for (std::size_t n = 0; n < unbroken.size(); ++n) {
    for (JointIndex joint = 0; joint < unbroken[n].size(); ++joint) {
      widest = worse(widest, glm::distance(unbroken[n][joint], changed[n][joint]));
    }
  }
  CHECK(widest < 0.01F);
}

}  // namespace
}  // namespace mocapd::testing
