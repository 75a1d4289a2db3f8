"""Writes the add-on's zip, with the Python client inside it. The same sources always give the same bytes."""
import argparse
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {"mocapd_blender": ROOT / "client/blender/mocapd_blender",
           "mocapd_blender/mocapd": ROOT / "client/python/src/mocapd"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    files = {f"{name}/{path.name}": path for name, folder in FOLDERS.items() for path in folder.glob("*.py")}
    # Blender 4.2 and later see the manifest and install an extension. Earlier versions ignore it.
    files["mocapd_blender/blender_manifest.toml"] = FOLDERS["mocapd_blender"] / "blender_manifest.toml"
    files["mocapd_blender/LICENSE"] = ROOT / "LICENSE"
    with zipfile.ZipFile(parser.parse_args().zip, "w") as archive:
        for name, path in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # Dated 1980.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
