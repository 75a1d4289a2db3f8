#pragma once

// What the formats that have models share.

#include <filesystem>
#include <optional>

#include "formats/performance.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// The file that a model names, in any case and with either slash. Nothing unless it is in or below the model's folder.
std::optional<std::filesystem::path> file_beside(const std::filesystem::path& model, std::string name);

/// The bytes of an image that a model names. If it cannot be had, there are none, and `warnings` says why.
std::string read_texture(const std::filesystem::path& model, const std::string& name,
                         std::vector<std::string>& warnings);

/// The skeleton's own model, or else a mannequin.
Model model_for(const Performance& performance);

}  // namespace mocapd
