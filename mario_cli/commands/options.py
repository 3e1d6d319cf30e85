"""The options that several subcommands share."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from mario_sim.outputs import Output
    from mario_sim.tasks.options import WorldOptions

AgentName = Annotated[
    str, typer.Argument(metavar="AGENT", help="A built-in agent such as svp, module:Class, or a graph file.")
]
Weights = Annotated[Path | None, typer.Option(metavar="DIR", help="Trained weights, in place of the shipped ones.")]
Planner = Annotated[
    str | None, typer.Option(metavar="module:Class", help="Your own planner, in the place of the agent's.")
]
Controller = Annotated[
    str | None, typer.Option(metavar="module:Class", help="Your own controller, in the place of the agent's.")
]
AgentSettings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting of the agent. May be repeated.")
]
Results = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON line for each episode.")]
Fast = Annotated[bool, typer.Option("--fast", help="Go as fast as the nodes can, and not in real time.")]
Gif = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the first episodes as a GIF.")]
View = Annotated[bool, typer.Option("--view", help="Open Rerun, and show the game and what the agent has in mind.")]
Rrd = Annotated[Path | None, typer.Option(metavar="FILE", help="Save what --view shows, for Rerun to open.")]
Namespace = Annotated[
    str | None, typer.Option(metavar="NAME", help="A ROS namespace. [default: the root, if it is free]")
]
TaskName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The rules to play by, such as platformer. [default: the agent's own]"),
]
ParamsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A ROS parameter file.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace outputs that exist.")]
Resume = Annotated[bool, typer.Option("--resume", help="Finish the run whose results --out holds.")]
Budget = Annotated[
    int | None, typer.Option(min=1, max=10**15, metavar="N", help="The work that the search may do without progress.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="Worker processes. [default: every core]")]

# Named here, not read from WorldOptions, because importing that would load NumPy for --help.
WORLD_OPTIONS: dict[str, tuple[Any, str | None, str]] = {
    "maze": (str, "SEEDS", "Our own mazes: 7 or 0-999."),
    "family": (str, "NAME", "Their terrain: a family, or familiar, held-out, novel or paper."),
    "size": (int, "N", "Their side, from 17 to 257 tiles. [default: 33]"),
    "tasks": (Path, "FILE", "A file of navigation tasks."),
    "id": (int, "N", "One task from that file."),
    "level": (list[Path], "PATH", "A level file, a folder of them, or the name of one of ours. May be repeated."),
    "seed": (str, "SEEDS", "Generated courses: 121 or 0-999."),
    "difficulty": (int, "D", "Their difficulty, from 0."),
    "theme": (str, "T", "Their theme: overground, underground or castle."),
    "cannons": (bool, None, "Let them have cannons."),
    "instance": (int, "N", "The competition's practice instance, 0 to 9."),
    "physics": (Path, "FILE", "A YAML file of changes to the task's physics."),
    "time_limit": (float, "SECONDS", "Game time for an episode."),
    "episodes": (int, "N", "How many times to play each level."),
}


class Command(TyperCommand):
    """Refuses an option that is given twice, where the last would silently win."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        given = self.make_parser(context).parse_args(args=list(arguments))[2]
        for option in given:
            if given.count(option) > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                from mario_sim.errors import InputError

                raise InputError(f"{option.opts[0]} is given twice, and takes only one value")
        return super().parse_args(context, arguments)


def with_world(command: Callable[..., None]) -> Callable[..., None]:
    """Put the WORLD options in the place of a command's `world` parameter, which then receives those given.

    An option that the command declares for itself is left to it.
    """
    own = inspect.signature(command).parameters
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)],
        )
        for name, (kind, metavar, text) in WORLD_OPTIONS.items()
        if name not in own
    ]

    @functools.wraps(command)
    def gather(**options: Any) -> None:
        chosen = {option.name: value for option in added if (value := options.pop(option.name)) not in (None, [])}
        command(world=chosen, **options)

    parameters = [parameter for name, parameter in own.items() if name != "world"] + added
    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather


def typed_settings(assignments: list[str] | None, weights: Path | None = None, **stages: str | None) -> dict[str, Any]:
    """What `--set`, `--weights`, `--planner` and `--controller` say, as it was typed."""
    from mario_sim.errors import InputError
    from mario_sim.text import Typed

    settings: dict[str, Any] = {"weights": weights} if weights else {}
    settings |= {role: name for role, name in stages.items() if name is not None}
    for assignment in assignments or ():
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"--set takes KEY=VALUE, not '{assignment}'")
        if key in settings:
            raise InputError(f"the setting {key} is given twice")
        settings[key] = Typed(value)
    return settings


def refuse_options(purpose: str, **options: Any) -> None:
    from mario_sim.errors import InputError

    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} does not apply to {purpose}")


def claimed_results(
    outputs: Sequence["Output"], inputs: Iterable[Path], overwrite: bool, resume: bool
) -> AbstractContextManager[None]:
    """For a command that can resume its `--out`."""
    from mario_sim.errors import InputError
    from mario_sim.outputs import claimed

    if resume and (overwrite or not any(output.option == "--out" for output in outputs)):
        raise InputError("--resume and --overwrite do not go together" if overwrite else "--resume needs --out")
    for output in outputs:
        if resume and output.option == "--out" and not output.path.exists():
            say_nothing_to_resume(output.path)
    resumable = [
        each if each.option == "--gif" else each._replace(is_reusable=lambda _: resume, remedy="--resume to finish it")
        for each in outputs
    ]
    return claimed(resumable, inputs, overwrite)


def say_nothing_to_resume(out: Path) -> None:
    """It is no error, so that a job that is started again after each failure can be one command."""
    print(f"{out} holds nothing to resume, so this starts from the beginning.", file=sys.stderr)


def checked_world(options: dict[str, Any]) -> "WorldOptions":
    """For a command that is about to play in this process."""
    from mario_sim.jit import announce_compiling
    from mario_sim.tasks.options import WorldOptions

    announce_compiling()
    return WorldOptions(**options)
