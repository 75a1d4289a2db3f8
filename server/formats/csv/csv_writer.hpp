#pragma once

#include "formats/file_format.hpp"

namespace mocapd {

void write_csv(const Performance& performance, CsvColumns columns, const Sink& sink);

}  // namespace mocapd
