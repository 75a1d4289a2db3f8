#include <fstream>

#include "formats/clip_file.hpp"
#include "tests/support/near.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

struct RecordedShow : SteppedShow {
  RecordedShow() : SteppedShow({}) {}

  std::filesystem::path folder() const { return state_dir().parent_path(); }
  Recorder& recorder() { return show().recorder; }
  void start_recording() {
    recorder().start(show().editor.cast()[1], folder() / "take.bvh", show().broadcaster.open_tick());
  }

  /// When every file has been written.
  std::set<std::string> files() {
    show().workers.finish();
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder()))
      names.insert(entry.path().filename().string());
    return names;
  }
};

TEST_CASE_METHOD(RecordedShow, "a recording has the pose of each tick, through a live change") {
  Receiver& receiver = subscribe({.options = {Format::World}});
  start_recording();
  change(cut_to_second, 10);
  std::vector<Vec3> streamed;
  for (int n = 0; n < 30; ++n) {
    play(1);
    const std::vector<Message> messages = receiver.read();
    const float* last_joint = contents(messages.back()).body_as_Frame()->values()->data() + std::ptrdiff_t{30} * 7;
    streamed.emplace_back(last_joint[0], last_joint[1], last_joint[2]);
  }
  recorder().finish_all();
  REQUIRE(files() == std::set<std::string>{"take.bvh"});

  const Clip clip = read_clip_file(folder() / "take.bvh").clip;
  REQUIRE(clip.frames() == 30);
  for (std::size_t n = 0; n < 30; ++n)
    CHECK(glm::distance(to_world(clip.skeleton, clip.pose_at_frame(n)).positions[30], streamed[n]) < 2e-4F);
}

TEST_CASE_METHOD(RecordedShow, "a recording ends while the disk has room for its file and the reserve") {
  std::uintmax_t available = Recorder::kReserve + 1'000'000;
  recorder().set_space_gauge([&](const std::filesystem::path&) {
    return std::filesystem::space_info{100 * Recorder::kReserve, available, available};
  });
  start_recording();
  play(400);
  REQUIRE(files() == std::set<std::string>{"take.bvh"});
  CHECK(std::filesystem::file_size(folder() / "take.bvh") < 1'000'000);
  const std::size_t frames = read_clip_file(folder() / "take.bvh").clip.frames();
  CHECK((frames > 200 && frames < 300));  // It allows 120 bytes for each of 31 joints.

  available = Recorder::kReserve;
  CHECK_THROWS_WITH(start_recording(), mentions("the disk is nearly full"));
}

TEST_CASE_METHOD(RecordedShow, "a recording that is discarded leaves nothing") {
  start_recording();
  play(7);
  CHECK(recorder().discard("1").frames == 7);
  play(3);
  CHECK(recorder().list().empty());
  CHECK(files().empty());
  CHECK_THROWS_WITH(recorder().discard("1"), mentions("is not being recorded"));
}

TEST_CASE_METHOD(RecordedShow, "a recording that a crash left is written at the next start, beside any later take") {
  start_recording();
  play(20);
  CHECK(Spool::abandoned_in(folder()).empty());  // Another server leaves a live one alone.

  const ScratchFolder at_crash;
  std::filesystem::copy(folder(), at_crash.path());
  restart([&] {
    for (const auto& entry : std::filesystem::directory_iterator(at_crash.path())) {
      if (entry.path().extension() == ".frames") std::ofstream(entry.path(), std::ios::app) << std::string(3000, '\0');
    }
    std::filesystem::copy(at_crash.path(), folder());
  });
  REQUIRE(files() == std::set<std::string>{"take-recovered-1.bvh", "take.bvh"});
  CHECK((FileBytes(folder() / "take-recovered-1.bvh", 1U << 20U).view() ==
         FileBytes(folder() / "take.bvh", 1U << 20U).view()));
}

}  // namespace
}  // namespace mocapd::testing
