"""What `hybrid`'s networks are shown of the whole game's sprites."""

from hybrid_agent.platformer.adapter import SpriteAdapter
from mario_sim import Level
from mario_sim.controls import IDLE, action_index
from mario_sim.kinds import Kind
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


def test_a_cannon_counts_down_to_its_shot_even_after_mario_has_grown():
    level = Level.parse(
        "-------B----\n------------\n-----#------\n---?-#------\n-----#------\n#----#------\n#--M-#------\nXXXXXXXXXXXX"
    )
    episode, adapter, countdown, shots = Episode(EpisodeSpec.of("platformer", level)), SpriteAdapter(), None, []
    for step in range(300):
        bodies = adapter.adapt(episode.snapshot()).bodies
        bullets = bodies[(bodies["kind"] == Kind.BULLET) & (bodies["x"] > 100)]
        if len(bullets) and countdown:
            shots.append((int(bodies[0]["kind"]), countdown, float(bullets[0]["vx"])))
        countdown = bodies[bodies["kind"] == Kind.SPIKY]["vy"].tolist()
        episode.step(action_index(0, jump=True) if 52 < step < 58 else IDLE)
    assert shots == [(Kind.SMALL_MARIO, [0.5], -4)] * 2 + [(Kind.BIG_MARIO, [0.5], -4)] * 4
