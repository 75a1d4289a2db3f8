#include "control/rpc.hpp"

#include <fmt/format.h>

#include "control/method.hpp"
#include "support/cancellation.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostCallsABatch = 256;
constexpr std::size_t kMostBatchReplyBytes = std::size_t{16} << 20U;

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;
constexpr int kInternalError = -32603;
constexpr int kStaleRevision = -32001;
constexpr int kStorage = -32003;

MethodError invalid_request(const std::string& message) { return {kInvalidRequest, "invalid_request", message}; }

std::string reply(const Json& id, std::string_view key, const OrderedJson& body) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"{}":{}}})", id.dump(), key, to_text(body));
}

std::string error_reply(ControlServices& services, const Json& id, const MethodError& error,
                        const InputError* cause = nullptr) {
  services.count_error(error.kind);
  OrderedJson data = {{"kind", error.kind}};
  if (cause != nullptr && !cause->path().empty()) data["path"] = cause->path();
  if (cause != nullptr && cause->current_revision) data["revision"] = *cause->current_revision;
  return reply(id, "error", {{"code", error.code}, {"message", error.what()}, {"data", std::move(data)}});
}

/// What makes this no request, if anything does.
const char* fault_in(const Json& request) {
  if (!request.is_object()) return "a request must be an object";
  if (!request.contains("jsonrpc") || request["jsonrpc"] != "2.0") return R"(a request must have "jsonrpc": "2.0")";
  if (!request.contains("method") || !request["method"].is_string()) {
    return R"(a request must have a "method", as text)";
  }
  if (request.contains("id") && (request["id"].is_structured() || request["id"].is_boolean())) {
    return "an id must be a number, text or null";
  }
  if (request.contains("params") && !request["params"].is_structured() && !request["params"].is_null()) {
    return "params must be an object";
  }
  for (auto member = request.begin(); member != request.end(); ++member) {
    const std::string& key = member.key();
    // A mistyped "params" would otherwise turn a command for one character into one for all.
    if (key != "jsonrpc" && key != "method" && key != "id" && key != "params") {
      return "a request has only jsonrpc, method, params and id";
    }
  }
  return nullptr;
}

OrderedJson run_request(Session& session, const Json& request) {
  const auto& name = request["method"].get_ref<const std::string&>();
  const Method* method = method_named(name);
  if (method == nullptr) throw MethodError(kMethodNotFound, "unknown_method", no_such_method(name));
  if (!session.is_admitted() && name != "server.hello") {
    throw MethodError::unauthorized("this server needs a token, which server.hello takes");
  }
  static const Json none;
  const Json& given = request.contains("params") && !request["params"].empty() ? request["params"] : none;
  if (given.is_array()) throw InputError(Fault::InvalidValue, "parameters go by name, in an object");
  return call(session, *method, given);
}

std::string handle_request(Session& session, const Json& request, bool may_run) {
  const bool has_id = request.is_object() && request.contains("id");
  const Json id = has_id && (request["id"].is_number() || request["id"].is_string()) ? request["id"] : Json();
  if (const char* fault = fault_in(request)) return error_reply(session.services(), id, invalid_request(fault));

  std::string text;
  try {
    if (!may_run) {
      throw invalid_request(
          fmt::format("the replies to this batch are over the limit of {} bytes", kMostBatchReplyBytes));
    }
    session.expect_reply(has_id);
    text = reply(id, "result", run_request(session, request));
  } catch (const InputError& error) {
    const int code = error.fault() == Fault::StaleRevision ? kStaleRevision : kInvalidParams;
    text = error_reply(session.services(), id, {code, kind_of(error.fault()), error.what()}, &error);
  } catch (const StorageError& error) {
    text = error_reply(session.services(), id, {kStorage, "storage", error.what()});
  } catch (const Cancelled& error) {
    log::warning("{} was given up, and changed nothing", request["method"].get_ref<const std::string&>());
    text = error_reply(session.services(), id, {kInternalError, "cancelled", error.what()});
  } catch (const MethodError& error) {
    text = error_reply(session.services(), id, error);
  } catch (const std::exception& error) {
    log::error("a control method failed: {}", error.what());
    text = error_reply(session.services(), id, {kInternalError, "internal", error.what()});
  }
  return has_id ? text : "";
}

}  // namespace

std::string invalid_request_reply(ControlServices& services, const std::string& message) {
  return error_reply(services, nullptr, invalid_request(message));
}

std::string handle_rpc(Session& session, std::string_view line) {
  Json document;
  try {
    document = parse_json({"request", line});
  } catch (const InputError& error) {
    return error.fault() == Fault::BadFile
               ? error_reply(session.services(), nullptr, {kParseError, "parse_error", error.what()})
               : invalid_request_reply(session.services(), error.what());
  }
  if (!document.is_array()) return handle_request(session, document, true);
  if (document.empty() || document.size() > kMostCallsABatch) {
    return invalid_request_reply(session.services(), fmt::format("a batch must have 1 to {} calls", kMostCallsABatch));
  }

  std::string replies;
  for (const Json& request : document) {
    const std::string one = handle_request(session, request, replies.size() < kMostBatchReplyBytes);
    if (!one.empty()) replies += (replies.empty() ? "[" : ",") + one;
  }
  return replies.empty() ? "" : replies + "]";
}

}  // namespace mocapd
