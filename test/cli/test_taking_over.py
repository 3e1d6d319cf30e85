"""Going on from a step of a results file. Bags are in test/ros."""

import json
from dataclasses import replace

import pytest
from command import ROOT, mario_here, results_in

from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.verification import verify
from mario_sim.tasks.worlds import Specs


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "out"
    mario_here("eval", "toys:Runner", "--seed", "1-2", "--difficulty", 3, "--time-limit", 2, "--out", path)
    return path


@pytest.mark.parametrize("task", ["navigation", "competition", "platformer"])
def test_an_episode_begins_again_in_the_very_state_that_it_has_come_to(task):
    played = Episode(Specs.of(WorldOptions(seed="5", difficulty=2), task)[0])
    for step in range(6):
        played.step(9 + 2 * (step % 2))
        if played.takes_goals and step in (2, 5):
            played.move_goal((30 + step, 0))
    again = Episode(EpisodeSpec.from_json(json.dumps(played.spec_from_here().to_facts()), task))
    assert again.buffer.tobytes() == played.buffer.tobytes()
    assert (again.steps, again.total_reward, again.goal_moves) == (6, played.total_reward, played.goal_moves)
    while again.outcome == "playing":
        again.step(9)
    verify(again.spec, again.result())
    with pytest.raises(InputError, match="does not replay"):
        Episode(replace(again.spec, opening=again.spec.opening._replace(steps=7)))


def test_an_agent_that_takes_over_from_itself_plays_the_same_keys(results, here):
    place = "--take-over", results, "--episode", 1, "--step", 4
    assert "GIF in" in mario_here(
        "run", "toys:Runner", *place, "--in-process", "--fast", "--out", "out", "--gif", "a.gif"
    )
    (result,) = results_in(here / "out")
    assert (result["id"], result["taken_over_at"], result["keys"]) == (2, 4, results_in(results)[1]["keys"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--episode", 2), "has no episode 2"),
        (("--step", 999), "has no step 999 in episode 0: its steps are 0 to 25"),
        (("--step", 25), "is over at step 25"),
        (("--maze", 3), "--maze does not apply to --take-over"),
        (("--task", "competition"), "plays the task platformer"),
    ],
)
def test_what_cannot_be_taken_over_is_refused(results, arguments, cause):
    with pytest.raises(InputError, match=cause):
        mario_here("run", "toys:Runner", "--in-process", "--take-over", results, *arguments)


def test_a_step_needs_a_recording_that_says_what_was_played():
    with pytest.raises(InputError, match="--step does not apply to a run without --take-over"):
        mario_here("run", "svp", "--in-process", "--step", 0)
    with pytest.raises(InputError, match="format 1"):
        mario_here("run", "svp", "--in-process", "--take-over", ROOT / "test/samples/format-1/results.jsonl")


def test_a_kept_result_with_an_opening_verifies():
    assert "match" in mario_here("replay", ROOT / "test/samples/format-2/taken-over.jsonl", "--verify")
