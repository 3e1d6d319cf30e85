"""The `mario` command."""

import sys
from typing import Any

from mario_bringup.executables import die_quietly_on_interrupt


def make_app() -> Any:
    import typer

    from mario_cli.commands import compare, evaluate, look, replay, reproduce, run, solve, train
    from mario_cli.commands.options import Command

    app = typer.Typer(
        help="An exact, fast Infinite Mario, with hierarchical planning and learning agents on ROS 2.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.command(cls=Command)(run.run)
    app.command("eval", cls=Command)(evaluate.evaluate)
    for command in (
        compare.compare,
        solve.solve,
        train.train,
        replay.replay,
        look.play,
        look.show,
        reproduce.reproduce,
    ):
        app.command(cls=Command)(command)
    return app


def main() -> None:
    die_quietly_on_interrupt()
    try:
        make_app()()
    except Exception as error:
        # Imported this late because mario_sim loads NumPy, which --help does without.
        from mario_sim.errors import InputError, cause_of
        from mario_sim.stopping import INTERRUPTED, Interrupted

        if not isinstance(error, InputError | Interrupted | OSError):
            raise
        print(f"mario: {cause_of(error)}", file=sys.stderr)
        sys.exit(INTERRUPTED if isinstance(error, Interrupted) else 1)


if __name__ == "__main__":
    main()
