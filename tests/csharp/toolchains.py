"""Compiles and starts C# programs in one folder, with Mono or with current .NET. A warning is an error."""
import os
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

from programs import ROOT

PACKAGE = ROOT / "client/csharp"
RUNTIME = sorted(PACKAGE.glob("Runtime/**/*.cs"))


def run_compiler(command, folder, environment=None):
    result = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            encoding="utf-8")
    assert result.returncode == 0, result.stdout


class Mono:
    def __init__(self, folder):
        self.folder = folder

    def build_package(self):
        self.build("Mocapd", RUNTIME)

    def build(self, name, sources, *references, is_program=False):
        target = ("-target:exe", f"-out:{name}.exe") if is_program else ("-target:library", f"-out:{name}.dll")
        run_compiler(["mcs", "-debug", "-warn:4", "-warnaserror", *target,
                      *(f"-reference:{reference}.dll" for reference in references), *sources], self.folder)

    def command(self, name):
        return ["mono", "--debug", self.folder / f"{name}.exe"]


class DotNet:
    # With these and no feeds, the SDK uses no network and leaves no server running.
    SETTINGS = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
                "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false", "MSBUILDDISABLENODEREUSE": "1"}
    NO_FEEDS = "<configuration><packageSources><clear /></packageSources></configuration>"

    PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
        <OutputType>{kind}</OutputType>
      </PropertyGroup>
      <ItemGroup>{items}</ItemGroup>
    </Project>"""

    def __init__(self, folder):
        self.folder = folder
        (folder / "nuget.config").write_text(self.NO_FEEDS)

    def build_package(self):
        """From a copy, since a build writes beside its project."""
        copy = shutil.copytree(PACKAGE, self.folder / "client/csharp", ignore=shutil.ignore_patterns("bin", "obj"))
        self.build_project(copy / "DotNet~/Mocapd.csproj", "--output", self.folder)

    def build(self, name, sources, *references, is_program=False):
        items = [f"<Compile Include={quoteattr(str(source))} />" for source in sources]
        items += [f'<Reference Include="../../{reference}.dll" />' for reference in references
                  if not reference.startswith("System.")]
        project = Path(self.folder, "projects", name, f"{name}.csproj")
        project.parent.mkdir(parents=True, exist_ok=True)
        project.write_text(self.PROJECT.format(kind="Exe" if is_program else "Library", items="".join(items)))
        self.build_project(project, "--output", self.folder)

    def build_project(self, project, *options):
        self.sdk("build", project, "-warnaserror", "--disable-build-servers", *options)

    def sdk(self, *arguments):
        run_compiler(["dotnet", *arguments], self.folder, os.environ | self.SETTINGS)

    def command(self, name):
        # A program that is killed would leave its diagnostics socket behind.
        return ["env", "DOTNET_EnableDiagnostics=0", "dotnet", self.folder / f"{name}.dll"]
