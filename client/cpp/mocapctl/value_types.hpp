#pragma once

#include <chrono>
#include <string>

#include "json_value.hpp"

namespace mocapd::ctl {

/// How a word of the command line becomes JSON. Only its form is checked here: the server knows what is valid.
struct ValueType {
  const char* placeholder;                ///< For `--help`. Empty for a flag.
  Json (*read)(const std::string& text);  ///< Throws `std::invalid_argument`.
  bool many = false;                      ///< It can be given several times, and makes an array.
};

/// Reads seconds, from 0.01 to 3600. Throws `std::invalid_argument`.
std::chrono::milliseconds read_duration(const std::string& text);

namespace type {

extern const ValueType on, off;
extern const ValueType name, names, word, file, files;
extern const ValueType number, seconds, show_time, integer, plays;
extern const ValueType item, items, cut, cuts, renamings, object, objects;
extern const ValueType point, mask, mode, part;
extern const ValueType cut_or_mark, cuts_or_marks, ground_point, ground_points, area, facing;
extern const ValueType duration;  ///< It is written in seconds, and gives whole milliseconds.

}  // namespace type
}  // namespace mocapd::ctl
