#include <fstream>

#include "clip_checks.hpp"
#include "support/atomic_file.hpp"
#include "support/secret.hpp"

namespace mocapd::test {
namespace {

namespace fs = std::filesystem;

/// A folder of its own with one file, which holds "old".
struct OldFile {
  OldFile() {
    fs::create_directory(folder);
    std::ofstream(path) << "old";
  }
  ~OldFile() { fs::remove_all(folder); }

  std::string text() const { return std::string(TextFile(path, 1 << 20).source().text); }
  auto files() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder = fs::temp_directory_path() / ("mocapd-test-" + std::to_string(random_id()));
  fs::path path = folder / "clip.bvh";
};

}  // namespace

TEST_CASE_METHOD(OldFile, "a file is replaced only when it is committed, and keeps its permissions") {
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  AtomicFile file(path);
  const std::string bytes(600'000, 'x');  // More than is buffered.
  file.write(bytes);
  CHECK(text() == "old");
  file.commit();
  CHECK(text().size() == bytes.size());
  CHECK(files() == 1);
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_METHOD(OldFile, "a write that fails part way leaves the old file and nothing else") {
  const Clip clip = clip_from(kArm).clip;
  Performance performance = whole(clip);
  performance.frames = 20'000;
  performance.make_frame = [](std::size_t index, PerformedFrame&) {
    if (index == 19'999) throw std::runtime_error("no more");
  };
  CHECK_THROWS_WITH(write_file(path, performance, CsvColumns::Channels), "no more");
  CHECK(text() == "old");
  CHECK(files() == 1);
}

TEST_CASE_METHOD(OldFile, "writing to a link replaces what it leads to") {
  fs::create_symlink(path, folder / "link");
  AtomicFile file(folder / "link");
  file.write("new");
  file.commit();
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(text() == "new");
}

TEST_CASE_METHOD(OldFile, "a path that cannot be used is named with the reason") {
  CHECK_THROWS_WITH(AtomicFile(folder), folder.string() + ": cannot be written: Not a regular file");
  CHECK_THROWS_WITH(AtomicFile(folder / "no" / "a.bvh"), mentions("a.bvh: cannot be written: No such file"));
  CHECK_THROWS_WITH(read_clip_file(folder / "a.bvh"), mentions("a.bvh: cannot be read: No such file"));
  CHECK_THROWS_WITH(read_clip_file(folder), mentions("cannot be read: Is a directory"));
}

TEST_CASE_METHOD(OldFile, "a file that is too large is refused unread") {
  fs::resize_file(path, (std::uintmax_t{2} << 30U) + 1);  // A hole, which takes no room.
  CHECK_THROWS_WITH(read_clip_file(path), mentions("it has 2147483649 bytes, and the limit is 2147483648"));
}

TEST_CASE("UTF-16 surrogates are joined, and a lone one is replaced") {
  std::string storage;
  CHECK(text_of_file("\xFF\xFE\x3D\xD8\x83\xDC\x3D\xD8\x2D\x4E", storage) == "\U0001F483\uFFFD中");
}

TEST_CASE("a clip's extension may be in any case") {
  for (const char* name : {"a.bvh", "a.BVH", "a.Bva", "a.vpm"}) CHECK(is_clip_path(name));
  CHECK_FALSE(is_clip_path("a.bvh.txt"));
}

}  // namespace mocapd::test
