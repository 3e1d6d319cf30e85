"""The `mario` command."""

import sys

import typer

from mario_bringup.commands import evaluate, train

app = typer.Typer(
    help="An exact, fast Infinite Mario, with hierarchical planning and learning agents on ROS 2.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("eval")(evaluate.evaluate)
app.command("train")(train.train)


def main() -> None:
    try:
        app()
    except OSError as error:
        sys.exit(f"mario: {error.filename}: {error.strerror}" if error.filename else f"mario: {error}")
    except Exception as error:
        # Imported this late because mario_sim loads Numba, which --help does without.
        from mario_sim.errors import InputError
        from mario_sim.stopping import INTERRUPTED, Interrupted

        if not isinstance(error, InputError | Interrupted):
            raise
        print(f"mario: {error}", file=sys.stderr)
        sys.exit(INTERRUPTED if isinstance(error, Interrupted) else 1)


if __name__ == "__main__":
    main()
