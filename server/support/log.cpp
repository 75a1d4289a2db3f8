#include "support/log.hpp"

#include <array>
#include <future>
#include <memory>
#include <thread>

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include "support/log_limiter.hpp"
#include "support/text.hpp"

namespace mocapd::log {
namespace {

constexpr std::size_t kMostWaitingLines = 1024;
constexpr std::size_t kLongestLogLine = 8192;
constexpr std::chrono::seconds kTimeToDrain(1);

/// Not through stdio, whose lock a writer that is stuck would hold against the program's exit.
class StandardError : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::string_view rest(line.data(), line.size()); !rest.empty();) {
      const ssize_t written = ::write(STDERR_FILENO, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return;
      if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void flush_() override {}
};

struct Log {
  Log() { sink->set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v"); }

  spdlog::sink_ptr sink = std::make_shared<StandardError>();
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::logger>("mocapd", sink);
  std::shared_ptr<spdlog::details::thread_pool> writer;  ///< Only while it is live.
  Level level = Level::Info;
  Style style = Style::Text;
  std::mutex mutex;
  LogLimiter limiter;
};

Log& the_log() {
  static Log instance;
  return instance;
}

std::string as_json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

void put(Level level, std::string_view message) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  Log& log = the_log();
  const std::string line = printable(cut_to(message, kLongestLogLine));
  log.logger->set_level(spdlog::level::debug);
  log.logger->log(kLevels.at(static_cast<std::size_t>(level)),
                  spdlog::string_view_t(log.style == Style::Json ? as_json_text(line) : line));
}

}  // namespace

void set_level(Level level) { the_log().level = level; }

void set_style(Style style) {
  the_log().style = style;
  if (style == Style::Json) {
    the_log().sink->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%e%z","level":"%l","message":%v})");
  }
}

Live::Live() {
  Log& log = the_log();
  log.writer = std::make_shared<spdlog::details::thread_pool>(kMostWaitingLines, 1);
  log.logger = std::make_shared<spdlog::async_logger>("mocapd", log.sink, log.writer,
                                                      spdlog::async_overflow_policy::overrun_oldest);
}

Live::~Live() {
  Log& log = the_log();
  log.logger = std::make_shared<spdlog::logger>("mocapd", log.sink);
  // The writer ends once it has written everything, which is never if nothing reads the log.
  std::promise<void> ended;
  const std::future<void> end = ended.get_future();
  std::thread ender([writer = std::move(log.writer), ended = std::move(ended)]() mutable {
    writer.reset();
    ended.set_value();
  });
  if (end.wait_for(kTimeToDrain) == std::future_status::ready) {
    ender.join();
  } else {
    ender.detach();
  }
}

void write(Level level, fmt::string_view format, fmt::format_args arguments) {
  Log& log = the_log();
  if (level < log.level) return;
  std::string message = fmt::vformat(format, arguments);
  if (log.writer && level >= Level::Warning) {
    const std::scoped_lock lock(log.mutex);
    const std::optional<std::size_t> left_out =
        log.limiter.admit({format.data(), format.size()}, message, std::chrono::steady_clock::now().time_since_epoch());
    if (!left_out) return;
    if (*left_out > 0) message += fmt::format(" ({} like it were left out)", *left_out);
  }
  put(level, message);
}

void fatal(std::string_view message) {
  if (the_log().style == Style::Json) return put(Level::Error, message);
  std::fprintf(stderr, "mocapd: %s\n", printable(message).c_str());
}

}  // namespace mocapd::log
