#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "engine/posing_thread.hpp"
#include "engine/tick_plan.hpp"
#include "engine/view.hpp"
#include "support/prefetcher.hpp"

namespace mocapd {

/// A character that somebody is watching. The others are not evaluated at all.
struct Watched {  // NOLINT(bugprone-exception-escape): moving a small vector never has to allocate.
  struct Encoding {
    std::shared_ptr<View> view;
    bool as_datagrams = false;
    std::uint16_t rate_divisor = view->rate_divisor();  ///< So that a view is read only when it is due.

    bool is_due(Tick tick) const { return rate_divisor == 1 || tick % rate_divisor == 0; }
  };
  using Encodings = boost::container::small_vector<Encoding, 1>;

  CharacterId character = 0;
  std::shared_ptr<const Rig> rig;
  Encodings encodings;
  std::shared_ptr<Evaluation> evaluation = std::make_shared<Evaluation>();  ///< Only the tick thread uses it.
};

/// Poses the watched characters on each tick, and has their views encode them.
///
/// A crowd is limited by waiting for memory, and by its seams. So each character's memory is fetched a few characters
/// ahead, those in seams are gathered and blended together, and a large crowd is shared among threads.
class Posing {
 public:
  /// It takes no more threads than it has this many characters for. With fewer, waking one costs what it saves.
  static constexpr std::size_t kLeastCharactersAThread = 128;

  Posing(std::vector<Watched> watched, PosingThreads& threads);

  std::size_t threads() const { return helpers_.size() + 1; }

  // For the tick thread. Both are real-time safe.

  /// It waits only for those of its own threads that have taken a share. `surroundings` have the time of `now`.
  void prepare(Tick tick, const TickPlan::Step& step, const ProgramTime& now, const Surroundings& surroundings,
               EvaluationScratch& scratch);

  /// Throws away the frames that it last prepared, for those of a later tick. False, with no effect, if any of their
  /// views has no frame on that tick, as with a `rate_divisor`, since a busy server might then never send it one.
  bool discard_for(Tick later);

 private:
  class Line;

  struct Member {  // NOLINT(bugprone-exception-escape): see Watched.
    CharacterId character = 0;
    std::uint32_t rig = 0;             ///< An index into `rigs_`.
    const Program* program = nullptr;  ///< In the step that it was last prepared for. Null if it is not shown there.
    bool is_due = false;               ///< On the tick that is being prepared.
    Watched::Encodings encodings;
    std::shared_ptr<Evaluation> evaluation;
  };

  /// One tick's work.
  struct Task {
    Tick tick;
    const Programs* new_programs;  ///< Null if every member has its program already.
    const ProgramTime& now;
    const Surroundings& surroundings;
  };

  /// Of members, from the first up to but not including the end.
  struct Share {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  /// The next that no thread has taken. There are fewer each time, so that the threads finish together.
  Share take_share();

  // A member is taken through these in turn, and then joins a Line. Each fetches what the next will read.
  void find_program(const Task& task, std::size_t index);
  void locate(const Task& task, std::size_t index);
  void fetch_motion(std::size_t index);

  void pose(const Task& task, const Share& share, Line& line);
  void work(const Task& task, std::size_t thread, EvaluationScratch& scratch);

  std::vector<std::shared_ptr<const Rig>> rigs_;
  std::vector<Member> members_;          ///< Those of one rig are together.
  std::vector<Prefetcher> prefetchers_;  ///< For each of those.
  std::vector<std::shared_ptr<PosingThread>> helpers_;
  std::vector<std::vector<std::vector<PoseWorkspace>>> workspaces_;  ///< For each thread, and for each rig.
  std::uint64_t step_ = 0;                                           ///< The serial of the last one.
  std::atomic<std::size_t> next_member_ = 0;
};

}  // namespace mocapd
