"""Unpacks Debian's OpenRCT2 and its libraries into a cache folder, installing nothing.

    export PATH="$(python -m rctai.openrct2.unpack):$PATH"

It needs apt and dpkg but not root, and unpacks about 420 MB from the mirror that apt is set to use.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rctai"
# By Debian suite, best first: unstable has the current game, and trixie has 0.4.21.
FOLDERS = {"unstable": CACHE / "openrct2-unstable", "trixie": CACHE / "openrct2"}
LAUNCHER_PATH = Path("launcher", "openrct2-cli")

# The package is built for a newer C library than the host may have, so it gets its own loader.
LAUNCHER = """#!/bin/sh
root={root}
libraries="$root/{libraries}"
exec "$root/{loader}" --library-path "$libraries:$libraries/pulseaudio:$root/usr/lib" \\
    "$root/{program}" "$@" --openrct2-data-path "$root/{data}"
"""


def debian_mirror() -> str:
    uris = subprocess.check_output(["apt-get", "update", "--print-uris"], text=True)
    if found := re.search(r"^'(\S+/debian)/dists/", uris, re.MULTILINE):
        return found[1]
    raise click.ClickException("apt has no Debian mirror set; name one with --mirror")


def download(mirror: str, suite: str, work: Path) -> list[Path]:
    """Runs apt with a state of its own, in which nothing is installed yet."""
    for folder in ("lists/partial", "cache/archives/partial", "none"):
        (work / folder).mkdir(parents=True)
    (work / "status").touch()
    (work / "sources.list").write_text(f"deb [signed-by={KEYRING}] {mirror} {suite} main contrib\n")
    settings = {
        "Dir::Etc::SourceList": work / "sources.list",
        "Dir::Etc::SourceParts": work / "none",
        "Dir::State::Lists": work / "lists",
        "Dir::State::Status": work / "status",
        "Dir::State::Extended_States": work / "extended_states",
        "Dir::Cache": work / "cache",
        "Debug::NoLocking": "true",
    }
    hooks = ("APT::Update::Post-Invoke", "APT::Update::Post-Invoke-Success")
    lines = [f'{name} "{value}";' for name, value in settings.items()]
    (work / "apt.conf").write_text("\n".join(lines + [f"#clear {hook};" for hook in hooks]) + "\n")
    fetch = ["install", "--download-only", "--no-install-recommends", "--yes", "openrct2"]
    for job in (["update", "--error-on=any"], fetch):
        command = ["apt-get", "-qq", "-c", str(work / "apt.conf"), *job]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return sorted((work / "cache/archives").glob("*.deb"))


def unpack(mirror: str, suite: str, folder: Path) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as work:
        root = Path(work, "root")
        for archive in download(mirror, suite, Path(work)):
            subprocess.run(["dpkg", "--extract", archive, root], check=True)
        loader = next(root.glob("usr/lib/*/ld-linux*")).relative_to(root)
        launcher = root / LAUNCHER_PATH
        launcher.parent.mkdir()
        launcher.write_text(
            LAUNCHER.format(
                root=shlex.quote(str(folder)),
                libraries=loader.parent,
                loader=loader,
                program=next(root.glob("usr/*/openrct2-cli")).relative_to(root),
                data=next(root.glob("usr/share/**/openrct2/language")).parent.relative_to(root),
            )
        )
        launcher.chmod(0o755)
        root.rename(folder)


@click.command(help=__doc__)
@click.option("--folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--suite", type=click.Choice(list(FOLDERS)), default="unstable", show_default=True)
@click.option("--mirror", help="A Debian mirror, if apt is not set to use one.")
def main(folder: Path | None, suite: str, mirror: str | None) -> None:
    folder = folder or FOLDERS[suite]
    if not (folder / LAUNCHER_PATH).exists():
        try:
            unpack(mirror or debian_mirror(), suite, folder)
        except (OSError, subprocess.CalledProcessError) as error:
            raise click.ClickException(f"cannot unpack OpenRCT2: {error}") from error
    click.echo(folder / LAUNCHER_PATH.parent)


if __name__ == "__main__":
    main()
