#pragma once

#include "engine/view.hpp"
#include "wire/projection.hpp"

namespace mocapd {

std::vector<std::uint8_t> encode_description(const Subject& subject, const Projection& projection,
                                             const ViewOptions& options, const StreamContext& context);

/// With no joint names.
flatbuffers::Offset<wire::Options> encode_options(flatbuffers::FlatBufferBuilder& builder, const ViewOptions& options);

}  // namespace mocapd
