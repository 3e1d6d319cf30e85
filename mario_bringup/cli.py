"""The `mario` command."""

import sys

import typer

from mario_bringup.commands import evaluate

app = typer.Typer(
    help="An exact, fast Infinite Mario, with hierarchical planning and learning agents on ROS 2.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("eval")(evaluate.evaluate)


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    try:
        app()
    except OSError as error:
        sys.exit(f"mario: {error.filename}: {error.strerror}" if error.filename else f"mario: {error}")
    except ValueError as error:
        from mario_sim.errors import InputError

        if not isinstance(error, InputError):
            raise
        sys.exit(f"mario: {error}")


if __name__ == "__main__":
    main()
