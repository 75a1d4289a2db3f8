#include "engine/posing.hpp"

#include <algorithm>
#include <map>

#include <boost/container/static_vector.hpp>

#include "motion/kernels.hpp"

namespace mocapd {
namespace {

/// The characters whose pages are touched together.
constexpr std::size_t kTouchedAtOnce = 8;

/// About as much of a view as preparing a frame reads.
constexpr std::size_t kBytesOfAView = sizeof(View) + 192;

constexpr std::size_t kMostWorkspaces = kernels::kMostLanes;
constexpr std::size_t kLeastShare = 16;

}  // namespace

/// The figures that one thread has under way, which are all of one rig. Those in blends wait until they fill a vector.
class Posing::Line {
 public:
  Line(const Task& task, std::vector<std::vector<PoseWorkspace>>& workspaces, EvaluationScratch& scratch)
      : task_(task), workspaces_(workspaces), scratch_(scratch) {}

  void add(Member& member) {
    if (!member.is_due) return encode(member, nullptr);
    if (member.rig != rig_) finish();
    rig_ = member.rig;
    PoseWorkspace& workspace = workspaces_[rig_][waiting_.size()];
    workspace.begin(*member.evaluation, task_.now);
    if (member.evaluation->has_blends()) {
      waiting_.push_back(&member);
      if (waiting_.size() == kMostWorkspaces) finish();
    } else {
      Evaluation::finish(std::array{member.evaluation.get()}, scratch_);
      encode(member, &workspace);
    }
  }

  void finish() {
    if (waiting_.empty()) return;
    boost::container::static_vector<Evaluation*, kMostWorkspaces> evaluations;
    for (Member* member : waiting_) evaluations.push_back(member->evaluation.get());
    Evaluation::finish({evaluations.data(), evaluations.size()}, scratch_);
    for (std::size_t place = 0; place < waiting_.size(); ++place) encode(*waiting_[place], &workspaces_[rig_][place]);
    waiting_.clear();
  }

 private:
  void encode(const Member& member, PoseWorkspace* workspace) const {
    for (const Watched::Encoding& encoding : member.encodings) {
      encoding.view->prepare(encoding.is_due(task_.tick) ? workspace : nullptr, task_.tick, encoding.as_datagrams);
    }
  }

  const Task& task_;
  std::vector<std::vector<PoseWorkspace>>& workspaces_;
  EvaluationScratch& scratch_;
  std::size_t rig_ = 0;
  boost::container::static_vector<Member*, kMostWorkspaces> waiting_;  ///< Each has the workspace of its index.
};

Posing::Posing(std::vector<Watched> watched, PosingThreads& threads)
    : prefetchers_(watched.size()),
      helpers_(threads.helpers(std::max<std::size_t>(watched.size() / kLeastCharactersAThread, 1) - 1)),
      workspaces_(this->threads()) {
  std::map<std::shared_ptr<const Rig>, std::vector<Watched*>> by_rig;
  for (Watched& one : watched) by_rig[one.rig].push_back(&one);

  members_.reserve(watched.size());
  for (const auto& [rig, group] : by_rig) {
    const auto index = static_cast<std::uint32_t>(rigs_.size());
    rigs_.push_back(rig);
    for (Watched* one : group)
      members_.push_back({one->character, index, nullptr, false, std::move(one->encodings), one->evaluation});
    for (std::vector<std::vector<PoseWorkspace>>& of_thread : workspaces_) {
      std::vector<PoseWorkspace>& of_rig = of_thread.emplace_back();
      of_rig.reserve(std::min(group.size(), kMostWorkspaces));
      while (of_rig.size() < std::min(group.size(), kMostWorkspaces)) of_rig.emplace_back(rig);
    }
  }
}

void Posing::prepare(Tick tick, const TickPlan::Step& step, const ProgramTime& now, const Surroundings& surroundings,
                     EvaluationScratch& scratch) {
  const bool is_new_step = std::exchange(step_, step.serial.number()) != step.serial.number();
  const Task task{tick, is_new_step ? &step.programs : nullptr, now, surroundings};
  next_member_.store(0, std::memory_order_relaxed);
  const PosingThread::Job job = [this, &task](std::size_t thread, EvaluationScratch& own) { work(task, thread, own); };
  for (const std::shared_ptr<PosingThread>& helper : helpers_) helper->offer(job);
  work(task, 0, scratch);
  for (const std::shared_ptr<PosingThread>& helper : helpers_) helper->withdraw();
}

bool Posing::discard_for(Tick later) {
  const auto would_lose_frame = [&](const Watched::Encoding& encoding) {
    return encoding.view->has_frame() && !encoding.is_due(later);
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

Posing::Share Posing::take_share() {
  std::size_t first = next_member_.load(std::memory_order_relaxed);
  std::size_t count = 0;
  do {
    const std::size_t left = members_.size() - first;
    count = helpers_.empty() ? left : std::min(std::max(left / (2 * threads()), kLeastShare), left);
  } while (!next_member_.compare_exchange_weak(first, first + count, std::memory_order_relaxed));
  return {first, first + count};
}

void Posing::find_program(const Task& task, std::size_t index) {
  Member& member = members_[index];
  prefetchers_[index].fetch(member.evaluation.get());
  if (task.new_programs == nullptr) return;
  member.program = task.new_programs->find(member.character);
  if (member.program != nullptr) prefetch(&member.program->serial);
}

void Posing::locate(const Task& task, std::size_t index) {
  Member& member = members_[index];
  if (task.new_programs != nullptr && member.program != nullptr) {
    member.evaluation->follow(*member.program);
    // A scheduled seek can lead to a character that a cue has given another rig.
    if (member.program->rig != rigs_[member.rig]) member.program = nullptr;
  }
  member.is_due = false;
  for (const Watched::Encoding& encoding : member.encodings) {
    prefetchers_[index].fetch(std::span(reinterpret_cast<const std::byte*>(encoding.view.get()), kBytesOfAView));
    member.is_due = member.is_due || (member.program != nullptr && encoding.is_due(task.tick));
  }
  if (!member.is_due) return;
  member.evaluation->locate(task.surroundings);
  if (const Sampling* sampling = member.evaluation->sampling()) sampling->prefetch_parts(prefetchers_[index]);
}

void Posing::fetch_motion(std::size_t index) {
  const Member& member = members_[index];
  if (!member.is_due) return;
  for (const Watched::Encoding& encoding : member.encodings) encoding.view->prefetch(prefetchers_[index]);
  if (const Sampling* sampling = member.evaluation->sampling()) sampling->prefetch_motion(prefetchers_[index]);
}

void Posing::pose(const Task& task, const Share& share, Line& line) {
  // Each step is a character behind the one before, whose work is about as long as a wait for memory.
  constexpr std::size_t kLastStep = 4;
  for (std::size_t next = share.first; next < share.end + kLastStep; ++next) {
    const auto has_member = [&](std::size_t step) { return next >= share.first + step && next - step < share.end; };
    if (has_member(0) && (next - share.first) % kTouchedAtOnce == 0) {
      const std::size_t count = std::min(kTouchedAtOnce, share.end - next);
      for (Prefetcher& prefetcher : std::span(prefetchers_).subspan(next, count)) prefetcher.touch_pages();
    }
    if (has_member(0)) prefetch(&members_[next], sizeof(Member));
    if (has_member(1)) find_program(task, next - 1);
    if (has_member(2)) locate(task, next - 2);
    if (has_member(3)) fetch_motion(next - 3);
    if (has_member(kLastStep)) line.add(members_[next - kLastStep]);
  }
}

void Posing::work(const Task& task, std::size_t thread, EvaluationScratch& scratch) {
  Line line(task, workspaces_[thread], scratch);
  for (Share share = take_share(); share.first < share.end; share = take_share()) pose(task, share, line);
  line.finish();
}

}  // namespace mocapd
