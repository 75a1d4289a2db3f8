#include "engine/posing.hpp"

#include <algorithm>
#include <map>

#include <boost/container/static_vector.hpp>

#include "motion/kernels.hpp"

namespace mocapd {
namespace {

// How many characters ahead each step is taken. One character's work is about as long as one wait for memory.
constexpr std::size_t kFetchedAhead = 2;  ///< Of being located.
constexpr std::size_t kLocatedAhead = 2;  ///< Of being sampled.

constexpr std::size_t kMostWorkspaces = kLocatedAhead + kernels::kMostLanes;
constexpr std::size_t kLeastShare = 16;

}  // namespace

/// The characters that one thread has under way, which are all of one rig.
class Posing::Line {
 public:
  Line(const Task& task, std::vector<std::vector<PoseWorkspace>>& workspaces, EvaluationScratch& scratch)
      : task_(task), workspaces_(workspaces), scratch_(scratch) {}

  void add(Member& member) {
    if (member.rig != rig_) change_rig(member.rig);
    if (task_.new_programs != nullptr) member.program = task_.new_programs->find(member.character);
    member.reads.clear();
    bool is_due = false;
    for (const Watched::Encoding& encoding : member.encodings) {
      encoding.view->note_reads(member.reads);
      is_due = is_due || encoding.view->is_due(task_.tick);
    }
    if (!is_due || member.program == nullptr || !free_.back()->fits(*member.program)) return encode({&member});

    const Place place{&member, free_.back()};
    free_.pop_back();
    place.workspace->locate(*member.program, task_.now, task_.surroundings, member.reads).prefetch();
    for (const Watched::Encoding& encoding : member.encodings) encoding.view->prefetch();
    located_.push_back(place);
    if (located_.size() > kLocatedAhead) begin_first();
  }

  void finish() {
    while (!located_.empty()) begin_first();
    finish_blending();
  }

 private:
  struct Place {
    Member* member = nullptr;
    PoseWorkspace* workspace = nullptr;  ///< Null if it has no frame on this tick.
  };

  void change_rig(std::size_t rig) {
    finish();
    rig_ = rig;
    free_.clear();
    for (PoseWorkspace& workspace : workspaces_[rig]) free_.push_back(&workspace);
  }

  void begin_first() {
    const Place place = located_.front();
    located_.erase(located_.begin());
    Evaluation& evaluation = place.workspace->evaluation();
    evaluation.begin();
    if (evaluation.has_blends()) {
      blending_.push_back(place);
      if (blending_.size() == kernels::kMostLanes) finish_blending();
    } else {
      Evaluation::finish(std::array{&evaluation}, scratch_);
      encode(place);
    }
  }

  void finish_blending() {
    if (blending_.empty()) return;
    boost::container::static_vector<Evaluation*, kernels::kMostLanes> evaluations;
    for (const Place& place : blending_) evaluations.push_back(&place.workspace->evaluation());
    Evaluation::finish({evaluations.data(), evaluations.size()}, scratch_);
    for (const Place& place : blending_) encode(place);
    blending_.clear();
  }

  void encode(const Place& place) {
    for (const auto& [view, as_datagrams] : place.member->encodings) {
      view->prepare(view->is_due(task_.tick) ? place.workspace : nullptr, task_.tick, as_datagrams);
    }
    if (place.workspace != nullptr) free_.push_back(place.workspace);
  }

  const Task& task_;
  std::vector<std::vector<PoseWorkspace>>& workspaces_;
  EvaluationScratch& scratch_;
  std::optional<std::size_t> rig_;
  boost::container::static_vector<PoseWorkspace*, kMostWorkspaces> free_;
  boost::container::static_vector<Place, kLocatedAhead + 1> located_;
  boost::container::static_vector<Place, kernels::kMostLanes> blending_;
};

Posing::Posing(std::vector<Watched> watched, PosingThreads& threads)
    : helpers_(threads.helpers(std::max<std::size_t>(watched.size() / kLeastCharactersAThread, 1) - 1)),
      workspaces_(this->threads()) {
  std::map<std::shared_ptr<const Rig>, std::vector<Watched*>> by_rig;
  for (Watched& one : watched) by_rig[one.rig].push_back(&one);

  members_.reserve(watched.size());
  for (const auto& [rig, group] : by_rig) {
    const auto index = static_cast<std::uint32_t>(workspaces_.front().size());
    for (Watched* one : group) members_.push_back({one->character, index, nullptr, {}, std::move(one->encodings)});
    for (std::vector<std::vector<PoseWorkspace>>& of_thread : workspaces_) {
      std::vector<PoseWorkspace>& of_rig = of_thread.emplace_back();
      of_rig.reserve(std::min(group.size(), kMostWorkspaces));
      while (of_rig.size() < std::min(group.size(), kMostWorkspaces)) of_rig.emplace_back(rig);
    }
  }
}

void Posing::prepare(Tick tick, const TickPlan::Step& step, const ProgramTime& now, const Surroundings& surroundings,
                     EvaluationScratch& scratch) {
  const bool is_new_step = std::exchange(step_, step.serial) != step.serial;
  const Task task{tick, is_new_step ? &step.programs : nullptr, now, surroundings};
  next_member_.store(0, std::memory_order_relaxed);
  const PosingThread::Job job = [this, &task](std::size_t thread, EvaluationScratch& own) { work(task, thread, own); };
  for (const std::shared_ptr<PosingThread>& helper : helpers_) helper->offer(job);
  work(task, 0, scratch);
  for (const std::shared_ptr<PosingThread>& helper : helpers_) helper->withdraw();
}

bool Posing::discard_for(Tick later) {
  const auto would_lose_frame = [&](const Watched::Encoding& encoding) {
    return encoding.view->has_frame() && !encoding.view->is_due(later);
  };
  for (const Member& member : members_) {
    if (std::ranges::any_of(member.encodings, would_lose_frame)) return false;
  }
  for (const Member& member : members_) {
    for (const Watched::Encoding& encoding : member.encodings) {
      if (encoding.view->has_frame()) encoding.view->discard_frame();
    }
  }
  return true;
}

std::span<Posing::Member> Posing::take_share() {
  std::size_t first = next_member_.load(std::memory_order_relaxed);
  std::size_t count = 0;
  do {
    const std::size_t left = members_.size() - first;
    count = helpers_.empty() ? left : std::min(std::max(left / (4 * threads()), kLeastShare), left);
  } while (!next_member_.compare_exchange_weak(first, first + count, std::memory_order_relaxed));
  return std::span(members_).subspan(first, count);
}

void Posing::work(const Task& task, std::size_t thread, EvaluationScratch& scratch) {
  Line line(task, workspaces_[thread], scratch);
  for (std::span<Member> share = take_share(); !share.empty(); share = take_share()) {
    for (std::size_t next = 0; next < share.size() + kFetchedAhead; ++next) {
      if (next + kFetchedAhead < share.size()) prefetch(share.subspan(next + kFetchedAhead, 1));
      if (next < share.size()) share[next].reads.prefetch();
      if (next >= kFetchedAhead) line.add(share[next - kFetchedAhead]);
    }
  }
  line.finish();
}

}  // namespace mocapd
