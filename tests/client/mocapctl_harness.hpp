#pragma once

// These run mocapctl's parser and its reports with no server.

#include <string>
#include <string_view>
#include <vector>

#include "client/cpp/mocapctl/io.hpp"
#include "client/cpp/mocapctl/report.hpp"
#include "client/cpp/mocapctl/request.hpp"

namespace mocapd::ctl {

using Arguments = std::vector<const char*>;

inline Invocation parse(Arguments arguments) {
  arguments.insert(arguments.begin(), "mocapctl");
  return parse_command_line(static_cast<int>(arguments.size()), arguments.data()).value();
}

inline std::string call_for(const Arguments& arguments) {
  const Request request = request_for(parse(arguments), read_file);
  return request.method + ' ' + client::to_text(request.params);
}

inline std::string report_on(std::string_view method, const char* result) {
  return report(method, Json::parse(result));
}

}  // namespace mocapd::ctl
