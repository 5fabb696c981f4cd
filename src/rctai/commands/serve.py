"""`rctai serve`"""

from pathlib import Path

import click


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=None,
    help="If the usual one is taken; change it on the plugin's first line too.",
)
@click.option("--model", type=click.Path(path_type=Path), help="A model from `rctai train`.")
@click.option(
    "--batch",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder from `rctai generate --park`, whose rides the plugin can then build.",
)
def command(port: int | None, model: Path | None, batch: Path | None) -> None:
    """Answer the plugin in OpenRCT2, until Ctrl-C. Only this computer can connect."""
    from contextlib import suppress

    from rctai.openrct2.plugin import DEFAULT_PORT
    from rctai.openrct2.server import Server
    from rctai.products.generation import open_model

    port, network = port or DEFAULT_PORT, open_model(model)
    try:
        server = Server(port, network, batch)
    except OSError as error:
        raise click.ClickException(f"cannot listen on port {port}: {error.strerror}") from error
    with server, suppress(KeyboardInterrupt):
        click.echo(f"Listening on 127.0.0.1:{port}. The plugin is in the map menu.")
        server.serve_forever()
