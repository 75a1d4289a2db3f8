#include "platform.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#ifdef _WIN32
#include <windows.h>
// These need windows.h first.
#include <conio.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#else
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#endif

namespace mocapd::ctl {
namespace {

constexpr int usual_rows = 24;

std::atomic<bool> stop_was_requested = false;

}  // namespace

bool stop_requested() { return stop_was_requested; }

void pause_unless_stopped(std::chrono::milliseconds duration) {
  for (const auto end = Clock::now() + duration; !stop_requested() && Clock::now() < end;) {
    std::this_thread::sleep_until(std::min(end, Clock::now() + stop_check_interval));
  }
}

#ifdef _WIN32

std::vector<std::string> start_program(int argc, char**) {
  SetConsoleOutputCP(CP_UTF8);
  _setmode(_fileno(stdin), _O_BINARY);  // A file there may be UTF-16.
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  std::vector<std::string> words;
  for (int i = 0; i < argc; ++i) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, nullptr, 0, nullptr, nullptr);
    std::string& word = words.emplace_back(size, '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word.data(), size, nullptr, nullptr);
    word.pop_back();
  }
  LocalFree(wide);
  return words;
}

std::FILE* open_to_read(const std::string& path) {
  std::wstring wide(path.size() + 1, L'\0');
  MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
  return _wfopen(wide.c_str(), L"rb");
}

bool reader_has_gone() { return errno == EPIPE || errno == EINVAL; }

void catch_stop_signals(Patience) {
  // Windows forgets a handler once it has run, so a second Ctrl+C ends a program that is stuck.
  std::signal(SIGINT, [](int) { stop_was_requested = true; });
}

bool output_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

struct Terminal::State {
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  DWORD mode = 0;
};

Terminal::Terminal() : state_(std::make_unique<State>()) {
  GetConsoleMode(state_->output, &state_->mode);
  SetConsoleMode(state_->output, state_->mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

Terminal::~Terminal() { SetConsoleMode(state_->output, state_->mode); }

int Terminal::rows() const {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(state_->output, &screen)) return usual_rows;
  return screen.srWindow.Bottom - screen.srWindow.Top + 1;
}

std::optional<char> Terminal::wait_for_key(std::chrono::milliseconds timeout) const {
  if (_kbhit()) return static_cast<char>(_getch());
  std::this_thread::sleep_for(timeout);
  return std::nullopt;
}

#else

std::vector<std::string> start_program(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);  // `print` reports a closed pipe instead.
  return {argv, argv + argc};
}

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rb"); }

bool reader_has_gone() { return errno == EPIPE; }

void catch_stop_signals(Patience patience) {
  const auto request_stop = [](int) {
    stop_was_requested = true;
    alarm(1);
  };
  const auto give_up = [](int) { std::_Exit(EXIT_SUCCESS); };
  std::signal(SIGALRM, patience == Patience::OneSecond ? +give_up : SIG_IGN);
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
}

bool output_is_terminal() {
  const char* const kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return isatty(STDOUT_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

struct Terminal::State {
  int output = STDOUT_FILENO;
  std::optional<termios> keyboard;  ///< As it was. Nothing if standard input is not a terminal.
};

Terminal::Terminal() : state_(std::make_unique<State>()) {
  termios keyboard{};
  if (tcgetattr(STDIN_FILENO, &keyboard) != 0) return;
  state_->keyboard = keyboard;
  keyboard.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  keyboard.c_cc[VMIN] = 1;
  keyboard.c_cc[VSUSP] = keyboard.c_cc[VQUIT] = _POSIX_VDISABLE;  // Either would leave the terminal as it is now.
  tcsetattr(STDIN_FILENO, TCSANOW, &keyboard);
}

Terminal::~Terminal() {
  if (state_->keyboard) tcsetattr(STDIN_FILENO, TCSANOW, &*state_->keyboard);
}

int Terminal::rows() const {
  winsize size{};
  return ioctl(state_->output, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : usual_rows;
}

std::optional<char> Terminal::wait_for_key(std::chrono::milliseconds timeout) const {
  pollfd input{.fd = state_->keyboard ? STDIN_FILENO : -1, .events = POLLIN};
  if (poll(&input, 1, static_cast<int>(timeout.count())) <= 0) return std::nullopt;
  char key = 0;
  if (read(input.fd, &key, 1) == 1) return key;
  stop_was_requested = true;  // The terminal has hung up.
  return std::nullopt;
}

#endif

}  // namespace mocapd::ctl
