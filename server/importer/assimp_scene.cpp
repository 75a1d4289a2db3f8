#include "importer/assimp_scene.hpp"

#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "importer/utf8_name.hpp"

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
    const std::string_view line = message;
    const std::size_t start = std::min(line.find("FBX-Parser"), line.find("FBX-DOM"));
    if (start != std::string_view::npos) faults_.emplace_back(line.substr(start, line.find('\n') - start));
  }

 private:
  std::vector<std::string>& faults_;
};

std::string quoted_fault(std::string_view fault) { return "assimp says: " + utf8_name(fault.substr(0, kLongestFault)); }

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
  const aiScene* scene = importer.ReadFileFromMemory(file.data(), file.size(), aiProcess_Triangulate, "fbx");
  Assimp::DefaultLogger::kill();

  if (scene == nullptr || scene->mRootNode == nullptr) throw Refusal::damaged(quoted_fault(importer.GetErrorString()));
  for (const std::string& fault : faults) {
    if (fault.find("required element \"Normals\"") == std::string::npos) throw Refusal::damaged(quoted_fault(fault));
    warnings.add("a blend shape or a mesh that lacks its normals is left out; export it with normals");
  }
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

}  // namespace mocapd
