"""How `hybrid`'s skill is trained, and that it plays as it was trained."""

import numpy as np
import pytest

from hybrid_agent.adapter import ObservationAdapter
from hybrid_agent.model import load_model
from hybrid_agent.recipe import RECIPE
from hybrid_agent.sprite_features import ROW_FEATURES, SPRITE_FEATURES
from hybrid_agent.training.reset_buffer import ResetBuffer
from mario_sim import Level
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from svp_planner.inference import forward_for
from svp_planner.model import save_weights
from svp_planner.training.env import End


def test_a_reset_state_is_a_few_steps_before_the_harm():
    clocks = np.array([0, 100])
    trials, over = np.zeros(2, [("steps_left", "i4")]), np.zeros(2, bool)
    resets = ResetBuffer((clocks, trials), 1, 4, 14, np.random.default_rng(0))
    resets.restart(~over, True, lambda _: None)
    for _ in range(20):
        clocks += 1
        resets.restart(over, True, lambda _: None)
    clocks += 1
    resets.keep(np.array([False, True]))
    resets.restart(np.array([True, False]), True, lambda _: None)
    assert clocks.tolist() == [116, 121]
    assert trials["steps_left"].tolist() == [14, -1]


def test_putting_off_a_danger_does_not_make_it_count_for_less():
    pytest.importorskip("torch", reason="the train extra is not installed")
    from hybrid_agent.training.ppo import gae_advantages

    settings = RECIPE.skill.changed(trace_decay=1, discount=0.5, harm_discount=1, harm_fade=0.25)
    waits, arrives, is_cut = ([[first, End.GOES_ON, End.HURT]] for first in (End.GOES_ON, End.ARRIVED, End.CUT))
    ends = np.array(waits + arrives + is_cut).T
    found = gae_advantages(settings, ends, (ends == End.ARRIVED).astype("f4"), np.zeros((4, 3, 2), "f4"))
    assert found[0].tolist() == [[0, 1], [1, 0.75], [0, 0]]


@pytest.mark.parametrize("crowd", [0, 1, 6])
def test_the_compiled_network_reads_sprites_as_torch_does(crowd, tmp_path):
    torch = pytest.importorskip("torch", reason="the train extra is not installed")
    from hybrid_agent.training.ppo import COURSES

    skill, _ = COURSES.networks(RECIPE, torch.device("cpu"))
    skill.precision = torch.float32
    save_weights(tmp_path, "hybrid", RECIPE, skill.exported("skill"))
    model, encoder, _ = load_model(tmp_path, "skill")
    enemies = [(6 + number, 12, "spiky" if number % 2 else "goomba", False) for number in range(crowd)]
    episode = Episode(
        EpisodeSpec.of("competition", Level(["-" * 30] * 13 + ["X" * 30] * 2, 29, enemies, start=(40, 207)))
    )
    window = ObservationAdapter().adapt(episode.snapshot())
    forward_for(encoder)(model, window.tiles, window.bodies, 12, 12, True)
    assert np.count_nonzero(model.features[-SPRITE_FEATURES::ROW_FEATURES]) == crowd
    expected = skill(model.features[None])[0].detach().numpy()
    assert model.network.activity[-1, : len(expected)] == pytest.approx(expected, abs=1e-3)
