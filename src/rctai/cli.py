"""The `rctai` command: gathers the modules in rctai.commands."""

import pkgutil
from importlib import import_module

import click

from rctai import commands
from rctai.errors import RctaiError, one_line


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name for m in pkgutil.iter_modules(commands.__path__) if m.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (RctaiError, OSError) as error:
            raise click.ClickException(one_line(error)) from error


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(package_name="classic-game-ai")
def main() -> None:
    """Generate, inspect and build RollerCoaster Tycoon 2 coasters."""
