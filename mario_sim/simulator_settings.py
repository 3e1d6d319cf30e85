"""The simulator's settings, but for its world. They load neither ROS nor the engine, since every route reads them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from mario_sim.outputs import Output, picture
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.settings import Settings
from mario_sim.tasks import BUILT_IN
from mario_sim.tasks.options import SOURCE_OF, WorldOptions, is_given


class Startup(Settings):
    task: str = Field(default="competition", description=f"the episode's rules: {', '.join(BUILT_IN)} or module:Class")
    label: str = Field(default="simulator", description="who is playing, for the line that sums up the run")
    player: str = Field(default="", description="JSON: what each result says of who played")
    start_paused: bool = Field(default=False, description="wait for the pause or the step service")
    stay_open: bool = Field(default=False, description="after the last episode, wait for a new goal or a reset")
    viewers: int = Field(default=0, ge=0, description="hold the first step until `markers` has this many subscribers")
    await_recorder: bool = Field(default=False, description="play no step before the recorder has the one before")
    await_last_answer: bool = Field(
        default=False, description="wait for the answer to an episode's last snapshot however long it takes"
    )
    awaited_settings: str = Field(
        default="", description="JSON: settings, each with the nodes of which one must have it before the first step"
    )
    spec: str = Field(default="", description="JSON, as on `world/spec`: the one episode to play, in place of a world")
    first_episode: int = Field(default=0, ge=0, description="start from this episode of the world, counted from 0")
    transcript: Path | None = Field(
        default=None, description="from `mario eval`: be graded through this file, and let nothing change the world"
    )


class Pace(Settings):
    rate: float = Field(default=float(FRAMES_PER_SECOND), ge=0.01, le=1e6, description="frames a second")
    fast: bool = Field(default=False, description="in lock-step, go on as soon as the action comes")
    real_time: bool = Field(
        default=False, description="do not wait for an action: hold the last keys, and count a miss"
    )


class Outputs(Settings):
    out: Path | None = Field(default=None, description="write a JSON line for each episode to this file")
    gif: Path | None = Field(default=None, description="draw the first episodes into this file")
    show: bool = Field(default=False, description="draw the game in the terminal as it is played")
    view: bool = Field(default=False, description="open Rerun, and show the game and what the agent has in mind")
    rrd: Path | None = Field(default=None, description="save what `view` shows to this file")
    overwrite: bool = Field(default=False, description="replace outputs that exist")

    def files(self) -> list[Output]:
        kept = [Output(option, path) for option, path in (("--out", self.out), ("--rrd", self.rrd)) if path]
        return kept + ([picture("--gif", self.gif, "gif")] if self.gif else [])


def replaced_by(changes: Mapping[str, Any], earlier: Mapping[str, Any]) -> list[str]:
    """Levels from another source replace the earlier ones, along with the options that went with those."""
    sources = {SOURCE_OF[key] for key, value in changes.items() if key in SOURCE_OF and is_given(value)}
    return [key for key in earlier if sources and key not in changes and SOURCE_OF.get(key, "") not in ("", *sources)]


MODELS = WorldOptions, Startup, Pace, Outputs
