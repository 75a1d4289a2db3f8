#pragma once

#include <boost/system/error_code.hpp>
#include <boost/system/system_error.hpp>

// The server uses Boost's Asio, since Beast does. The clients use the one that needs no Boost.
namespace boost::asio {}

namespace mocapd {

namespace asio = boost::asio;
using NetError = boost::system::error_code;
using NetException = boost::system::system_error;

}  // namespace mocapd
