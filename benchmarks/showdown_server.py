"""A Pokémon Showdown server of our own, which listens on loopback and calls no other host."""

import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager

import click
import platformdirs

VERSION = "0.11.11"
FOLDER = platformdirs.user_cache_path("pokeai") / f"showdown-{VERSION}"
PACKAGE = FOLDER / "node_modules" / "pokemon-showdown"
CONFIG_FILE = PACKAGE / "config" / "config.js"  # written last, so it marks a whole install
CONFIG = """
exports.bindaddress = "127.0.0.1";
exports.noNetRequests = true;  // the login server and the list of Tor exits
exports.loginserver = "http://127.0.0.1/";
exports.startuphook = () => {
  // Reverse DNS, blocklists and a probe of each client's port 80.
  IPTools.lookup = async () => ({dnsbl: null, host: "", shortHost: "", hostType: "res"});
  // However its owner ends, the server goes too.
  process.stdin.on("end", () => process.exit()).resume();
  setImmediate(() => console.log("ready"));  // its own notice comes before it listens
};
exports.subprocesses = 0;
exports.nofswriting = true;
exports.repl = exports.backdoor = exports.watchconfig = false;
exports.consoleips = [];
exports.noguestsecurity = exports.nothrottle = exports.noipchecks = true;
"""


def install():
    if not (shutil.which("node") and shutil.which("npm")):
        raise click.ClickException("the Showdown server needs Node.js 18 or later, with npm")
    if not CONFIG_FILE.exists():
        click.echo(f"Installing pokemon-showdown {VERSION} in {FOLDER}", err=True)
        options = ["--silent", "--no-audit", "--ignore-scripts", "--omit=optional"]
        command = ["npm", "install", *options, "--prefix", FOLDER, f"pokemon-showdown@{VERSION}"]
        if subprocess.run(command).returncode:
            raise click.ClickException("npm could not install pokemon-showdown")
    if not CONFIG_FILE.exists() or CONFIG_FILE.read_text() != CONFIG:
        CONFIG_FILE.write_text(CONFIG)


@contextmanager
def serve():
    """Yields the address of its websocket."""
    install()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = ["node", "dist/server/index.js", str(port)]
    with subprocess.Popen(command, cwd=PACKAGE, text=True, **pipes) as server:
        try:
            log = []
            for line in server.stdout:
                if line == "ready\n":
                    break
                log.append(line)
            else:
                raise click.ClickException(f"the server did not start:\n{''.join(log)}")
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield f"ws://127.0.0.1:{port}/showdown/websocket"
        finally:
            server.kill()


if __name__ == "__main__":
    install()
