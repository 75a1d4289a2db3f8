#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <sys/socket.h>
#endif

#include <openssl/ssl.h>

namespace mocapd {

/// While one lives, each TLS handshake that its thread starts has a time limit.
///
/// nats.c shakes hands on a blocking socket with no deadline, and gives no way to reach that socket. OpenSSL does: it
/// reports each connection that is made, and then when its handshake starts and ends. Once the time is up the socket is
/// shut for reading, so the handshake fails as it would if the broker had hung up, and nothing is left behind.
class TlsDeadline {
 public:
  explicit TlsDeadline(std::chrono::milliseconds limit) : limit_(limit) {
    static const Hook hook;
    of_this_thread() = this;
  }
  ~TlsDeadline() { of_this_thread() = nullptr; }

  TlsDeadline(const TlsDeadline&) = delete;
  TlsDeadline& operator=(const TlsDeadline&) = delete;

  /// Whether the latest handshake ran out of time.
  bool has_passed() const { return has_passed_; }

 private:
  /// It is taken out again when the library that holds this code is unloaded.
  struct Hook {
    int index = SSL_get_ex_new_index(0, nullptr, on_new_connection, nullptr, nullptr);

    Hook() = default;
    ~Hook() { CRYPTO_free_ex_index(CRYPTO_EX_INDEX_SSL, index); }
    Hook(const Hook&) = delete;
    Hook& operator=(const Hook&) = delete;
  };

  static TlsDeadline*& of_this_thread() {
    thread_local TlsDeadline* deadline = nullptr;
    return deadline;
  }

  static void on_new_connection(void* connection, void*, CRYPTO_EX_DATA*, int, long, void*) {
    if (of_this_thread() != nullptr) SSL_set_info_callback(static_cast<SSL*>(connection), on_progress);
  }

  static void on_progress(const SSL* connection, int event, int /*result*/) {
    TlsDeadline* const deadline = of_this_thread();
    if (deadline == nullptr) return;
    if (event == SSL_CB_HANDSHAKE_START) deadline->watch(SSL_get_fd(connection));
    if (event == SSL_CB_CONNECT_EXIT) deadline->watcher_ = {};  // The socket may be closed from now on.
  }

  void watch(int socket) {
    constexpr int kReading = 0;  // SHUT_RD, which Windows calls SD_RECEIVE.
    has_passed_ = false;
    watcher_ = std::jthread([this, socket](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, stop, limit_, [] { return false; });
      if (stop.stop_requested()) return;
      has_passed_ = true;
      ::shutdown(socket, kReading);
    });
  }

  std::chrono::milliseconds limit_;
  std::atomic<bool> has_passed_ = false;
  std::jthread watcher_;
};

}  // namespace mocapd
