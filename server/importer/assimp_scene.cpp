#include "importer/assimp_scene.hpp"

#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "support/encoding.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLongestFault = 200;  ///< Bytes.

class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*path*/) const override { return false; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*path*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*stream*/) override {}
};

/// assimp leaves out an object that it cannot read, and tells only its log.
class LostObjects : public Assimp::LogStream {
 public:
  explicit LostObjects(std::vector<std::string>& faults) : faults_(faults) {}

  void write(const char* message) override {
    std::string_view line = message;
    line = line.substr(0, line.find('\n'));
    if (const std::size_t colon = line.find(": "); colon != std::string_view::npos) line.remove_prefix(colon + 2);
    if (!line.starts_with("FBX: ")) faults_.emplace_back(line);  // Those are about what it has mended.
  }

 private:
  std::vector<std::string>& faults_;
};

std::string quoted_fault(std::string_view fault) {
  return "assimp says: " + decode_text(fault.substr(0, kLongestFault));
}

/// An object that is whole but not as assimp expects is worth a warning. Any other fault means bad bytes.
void complain_of(const std::string& fault, Warnings& warnings) {
  if (fault.find("required element \"Normals\"") != std::string::npos) {
    warnings.add("a blend shape that lacks its normals is left out; export it with normals");
  } else if (fault.starts_with("FBX-DOM") || fault.find("required element") != std::string::npos) {
    warnings.add("a part of it is left out (" + quoted_fault(fault) + "); export it again");
  } else {
    throw Refusal::damaged(quoted_fault(fault));
  }
}

}  // namespace

std::unique_ptr<aiScene> read_with_assimp(std::string_view file, Warnings& warnings) {
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);

  std::vector<std::string> faults;
  Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)
      ->attachStream(new LostObjects(faults), Assimp::Logger::Err);
  const aiScene* scene = importer.ReadFileFromMemory(file.data(), file.size(), 0, "fbx");
  Assimp::DefaultLogger::kill();

  if (scene != nullptr) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (scene == nullptr || scene->mRootNode == nullptr) throw Refusal::damaged(quoted_fault(importer.GetErrorString()));
  for (const std::string& fault : faults) complain_of(fault, warnings);
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

}  // namespace mocapd
