#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <assimp/scene.h>

#include "importer/complaints.hpp"

namespace mocapd {

/// An FBX file as assimp reads it, in triangles. assimp can open no other file. It throws `Refusal`.
std::unique_ptr<aiScene> read_with_assimp(std::string_view file, Warnings& warnings);

/// One of assimp's arrays.
template <class Element>
std::span<const Element> elements(const Element* first, unsigned count) {
  return {first, count};
}

}  // namespace mocapd
