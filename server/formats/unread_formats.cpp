#include "formats/unread_formats.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "support/text.hpp"

namespace mocapd {
namespace {

struct UnreadFormat {
  std::string_view extensions;  ///< In lower case. Each has its dot before it and a space after it.
  std::string_view title;
  std::string_view advice;
};

constexpr std::string_view kExportIt = "export it as FBX, glTF or BVH from the program that made it";
constexpr std::string_view kThroughBlender = "open it in Blender, and export it as glTF";
constexpr std::string_view kConvertIt = "convert it to BVH";
constexpr std::string_view kSolveIt = "solve its markers to a skeleton, and export that as FBX or BVH";

constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {".dae .zae ", "Collada", kExportIt},
    {".usd .usda .usdc .usdz ", "USD", kExportIt},
    {".abc ", "Alembic", kExportIt},
    {".blend ", "a Blender scene", kThroughBlender},
    {".ma .mb ", "a Maya scene", kExportIt},
    {".max .bip ", "a 3ds Max file", kExportIt},
    {".c4d ", "a Cinema 4D scene", kExportIt},
    {".anim ", "an animation from Unity, Maya or Second Life", kExportIt},
    {".uasset .psa ", "an Unreal asset", kExportIt},
    {".imotion .rlmotion ", "an iClone motion", kExportIt},
    {".mvn .mvnx ", "an Xsens recording", kExportIt},
    {".tak ", "a Motive take", kExportIt},
    {".x .ms3d .smd .md5anim .iqm .b3d ", "a game's animation file", kExportIt},
    {".vmd .vpd .pmx .pmd ", "a MikuMikuDance file", "convert a motion to VRMA or BVH, and a model to VRM"},
    {".amc .asf ", "Acclaim ASF/AMC", kConvertIt},
    {".htr .gtr ", "Motion Analysis HTR", kConvertIt},
    {".mot ", "an OpenSim motion", kConvertIt},
    {".npz .npy ", "a NumPy archive, such as an SMPL motion", kConvertIt},
    {".c3d ", "C3D", kSolveIt},
    {".trc ", "TRC", kSolveIt},
    {".csm ", "CSM", kSolveIt},
});

}  // namespace

std::optional<std::string> why_unread(const std::filesystem::path& path) {
  if (!path.has_extension()) return std::nullopt;
  const std::string extension = to_lower(path.extension().string()) + ' ';
  for (const UnreadFormat& format : kUnreadFormats) {
    if (format.extensions.find(extension) == std::string_view::npos) continue;
    return fmt::format("{}: it is {}, which mocapd does not read; {}", path.string(), format.title, format.advice);
  }
  return std::nullopt;
}

}  // namespace mocapd
