#!/usr/bin/env python3
"""Packs built binaries for installing without Rust. `scripts/build-release` runs it.

    package.py packages BINARIES TARGET FOLDER    writes the wheel and the npm packages into FOLDER
    package.py formula FOLDER                     writes a Homebrew formula for the archives in FOLDER

The version, the description and the project's address come from Cargo.toml.
"""

from __future__ import annotations

import base64
import hashlib
import io
import json
import sys
import tarfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
BINARIES = ("hookward", "secret-scan", "bash-guard", "memory-gate", "commit-scan")
PROGRAM_MODE, FILE_MODE = 0o755, 0o644
# Only a dynamically linked program names a loader, which it does at its very start.
LOADER, HEADER_BYTES = b"/ld-linux", 4096


@dataclass(frozen=True)
class Platform:
    npm_os: str
    npm_cpu: str
    # For a static binary, which runs with any C library.
    wheel_tags: tuple[str, ...]
    homebrew_blocks: tuple[str, str]


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform(
        "linux", "x64", ("manylinux_2_17_x86_64", "musllinux_1_1_x86_64"), ("on_linux", "on_intel")
    ),
    "aarch64-unknown-linux-gnu": Platform(
        "linux", "arm64", ("manylinux_2_17_aarch64", "musllinux_1_1_aarch64"), ("on_linux", "on_arm")
    ),
    "x86_64-apple-darwin": Platform("darwin", "x64", ("macosx_10_12_x86_64",), ("on_macos", "on_intel")),
    "aarch64-apple-darwin": Platform("darwin", "arm64", ("macosx_11_0_arm64",), ("on_macos", "on_arm")),
}


@dataclass(frozen=True)
class Project:
    version: str
    description: str
    license: str
    address: str

    @staticmethod
    def read() -> Project:
        manifest = tomllib.loads((CHECKOUT / "Cargo.toml").read_text("utf-8"))
        shared = manifest["workspace"]["package"]
        return Project(shared["version"], manifest["package"]["description"], shared["license"], shared["repository"])


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    mode: int = FILE_MODE


def programs(binaries: Path, folder: str) -> list[File]:
    return [File(f"{folder}/{name}", (binaries / name).read_bytes(), PROGRAM_MODE) for name in BINARIES]


def from_checkout(path: str, name: str, mode: int = FILE_MODE) -> File:
    return File(name, (CHECKOUT / path).read_bytes(), mode)


def write_wheel(project: Project, binaries: Path, target: str, output: Path) -> Path:
    is_dynamic = LOADER in (binaries / "hookward").read_bytes()[:HEADER_BYTES]
    tags = (f"linux_{target.split('-')[0]}",) if is_dynamic else PLATFORMS[target].wheel_tags
    stem = f"hookward-{project.version}"
    metadata = (
        f"Metadata-Version: 2.4\nName: hookward\nVersion: {project.version}\nSummary: {project.description}\n"
        f"License-Expression: {project.license}\nLicense-File: LICENSE\nProject-URL: Source, {project.address}\n"
        f"Description-Content-Type: text/markdown\n\n{(CHECKOUT / 'README.md').read_text('utf-8')}"
    )
    wheel = "Wheel-Version: 1.0\nGenerator: hookward\nRoot-Is-Purelib: false\n"
    wheel += "".join(f"Tag: py3-none-{tag}\n" for tag in tags)
    files = [
        # Installers put these on PATH as they are, with no Python in between.
        *programs(binaries, f"{stem}.data/scripts"),
        from_checkout("LICENSE", f"{stem}.dist-info/licenses/LICENSE"),
        File(f"{stem}.dist-info/METADATA", metadata.encode()),
        File(f"{stem}.dist-info/WHEEL", wheel.encode()),
    ]
    record = f"{stem}.dist-info/RECORD"
    files.append(File(record, ("".join(map(record_line, files)) + f"{record},,\n").encode()))
    path = output / f"{stem}-py3-none-{'.'.join(tags)}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.name)
            entry.external_attr = (0o100000 | file.mode) << 16
            archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED)
    return path


def record_line(file: File) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.content).digest()).rstrip(b"=").decode()
    return f"{file.name},sha256={digest},{len(file.content)}\n"


def npm_name(platform: Platform) -> str:
    return f"hookward-{platform.npm_os}-{platform.npm_cpu}"


def write_npm_packages(project: Project, binaries: Path, target: str, output: Path) -> list[Path]:
    platform = PLATFORMS[target]
    launcher = from_checkout("packaging/npm/hookward.js", "bin/hookward.js", PROGRAM_MODE)
    # npm installs only the one whose `os` and `cpu` fit, so no install script has to choose.
    every_platform = {npm_name(each): project.version for each in PLATFORMS.values()}
    return [
        write_npm_package(
            project,
            {"name": "hookward", "bin": {"hookward": launcher.name}, "optionalDependencies": every_platform},
            [launcher, from_checkout("README.md", "README.md")],
            output,
        ),
        write_npm_package(
            project,
            {"name": npm_name(platform), "os": [platform.npm_os], "cpu": [platform.npm_cpu], "preferUnplugged": True},
            programs(binaries, "bin"),
            output,
        ),
    ]


def write_npm_package(project: Project, own_fields: dict[str, object], files: list[File], output: Path) -> Path:
    manifest = own_fields | {
        "version": project.version,
        "description": project.description,
        "license": project.license,
        "repository": {"type": "git", "url": project.address},
    }
    listed = [File("package.json", json.dumps(manifest, indent=2).encode()), from_checkout("LICENSE", "LICENSE")]
    path = output / f"{manifest['name']}-{project.version}.tgz"
    with tarfile.open(path, "w:gz") as archive:
        for file in listed + files:
            entry = tarfile.TarInfo(f"package/{file.name}")
            entry.size, entry.mode = len(file.content), file.mode
            archive.addfile(entry, io.BytesIO(file.content))
    return path


def write_formula(project: Project, folder: Path) -> Path:
    blocks: dict[str, str] = {}
    for target, platform in PLATFORMS.items():
        archive = folder / f"hookward-{project.version}-{target}.tar.gz"
        if archive.exists():
            system, processor = platform.homebrew_blocks
            blocks[system] = blocks.get(system, "") + (
                f"    {processor} do\n"
                f'      url "{project.address}/releases/download/v{project.version}/{archive.name}"\n'
                f'      sha256 "{hashlib.sha256(archive.read_bytes()).hexdigest()}"\n'
                "    end\n"
            )
    if not blocks:
        sys.exit(f"package.py: {folder} holds no release archive of version {project.version}")
    downloads = "".join(f"  {system} do\n{inner}  end\n\n" for system, inner in blocks.items())
    path = folder / "hookward.rb"
    template = (CHECKOUT / "packaging/formula.rb.in").read_text("utf-8")
    path.write_text(template.format(project=project, downloads=downloads), "utf-8")
    return path


def main(arguments: list[str]) -> None:
    project = Project.read()
    match arguments:
        case ["packages", _, target, _] if target not in PLATFORMS:
            sys.exit(f"package.py: no packages are made for {target}, only for {', '.join(PLATFORMS)}")
        case ["packages", binaries, target, folder]:
            written = [write_wheel(project, Path(binaries), target, Path(folder))]
            written += write_npm_packages(project, Path(binaries), target, Path(folder))
        case ["formula", folder]:
            written = [write_formula(project, Path(folder))]
        case _:
            sys.exit(__doc__)
    print(*written, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
