#include "support/child_process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "support/atomic_file.hpp"
#include "support/cancellation.hpp"
#include "support/descriptor.hpp"

namespace mocapd {
namespace {

/// Unlike a pipe it never fills, so neither process has to wait for the other.
Descriptor memory_file() {
  Descriptor file(::memfd_create("mocapd", MFD_CLOEXEC));
  if (!file) throw std::system_error(errno, std::generic_category(), "a file in memory cannot be made");
  return file;
}

std::string content_of(const Descriptor& file, std::size_t most_bytes) {
  const auto size = static_cast<std::size_t>(std::max<off_t>(::lseek(file.number(), 0, SEEK_END), 0));
  std::string bytes(std::min(size, most_bytes), '\0');
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(::pread(file.number(), bytes.data(), bytes.size(), 0), 0)));
  return bytes;
}

/// A list of pointers that ends with a null one.
std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// Only what a program needs in order to start. The rest of the environment may hold tokens.
std::vector<std::string> child_environment() {
  std::vector<std::string> entries;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
    if (value != nullptr) entries.push_back(std::string(name) + '=' + value);
  }
  return entries;
}

/// posix_spawn does not copy the server's pages as fork would, which could hold up a tick.
pid_t spawn(std::vector<std::string> words, const std::array<Descriptor, 3>& standard_files) {
  std::vector<std::string> environment = child_environment();
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int next = 0;
  for (const Descriptor& file : standard_files) ::posix_spawn_file_actions_adddup2(&actions, file.number(), next++);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, next);
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, words[0].c_str(), &actions, nullptr, pointers_to(words).data(),
                                    pointers_to(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), words[0] + " cannot be started");
  return child;
}

siginfo_t wait_for(pid_t child, int options) {
  siginfo_t ending{};
  while (::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | options) != 0 && errno == EINTR) {
  }
  return ending;
}

}  // namespace

ChildResult run_child(const std::filesystem::path& program, std::vector<std::string> arguments, std::string_view input,
                      std::size_t most_bytes, const std::stop_token& stop) {
  const std::array files = {memory_file(), memory_file(), memory_file()};
  write_all(files[0].number(), input, "the input of " + program.string());
  ::lseek(files[0].number(), 0, SEEK_SET);
  arguments.insert(arguments.begin(), program.string());
  const pid_t child = spawn(std::move(arguments), files);
  {
    // Until it is reaped its id cannot be given to another process, so it is reaped only once nothing can kill it.
    const std::stop_callback kill_on_stop(stop, [child] { ::kill(child, SIGKILL); });
    wait_for(child, WNOWAIT);
  }
  const siginfo_t ending = wait_for(child, 0);
  throw_if_cancelled(stop);

  const bool has_exited = ending.si_code == CLD_EXITED;
  return {has_exited ? ending.si_status : 0, has_exited ? 0 : ending.si_status, content_of(files[1], most_bytes),
          content_of(files[2], most_bytes)};
}

std::filesystem::path program_beside_this(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(name);
}

}  // namespace mocapd
