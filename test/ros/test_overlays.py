"""What a planner's node tells viewers, and when."""

from mario_sim import Level
from mario_sim.agent import PLAN_PARTS, Overlay
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec


class Counting:
    asked = 0

    def costs_to_goal(self, columns):
        self.asked += 1
        return {(3, 4): 5.0}


def test_costs_are_made_only_for_a_subscriber_and_every_replan_is_told(bench):
    from mario_sim.ros import topics, wire
    from mario_sim.ros.cost_cloud import costs_from_cloud
    from mario_sim.ros.overlays import OverlayPublisher

    episode, planner = Episode(EpisodeSpec.of("platformer", Level.generate())), Counting()
    publisher = OverlayPublisher(bench.node, PLAN_PARTS)

    def decide():
        publisher.publish(Overlay(replan_reason="again"), episode.snapshot(), wire.header_at(episode.steps), planner)
        episode.step(0)

    decide()
    assert planner.asked == 0
    bench.listen(topics.COSTS, topics.OVERLAY)
    clouds, overlays = bench.heard[topics.COSTS], bench.heard[topics.OVERLAY]
    bench.until(lambda: clouds and overlays)
    assert costs_from_cloud(clouds[0], episode.spec.level.height).tolist() == [[3, 4, 5]]
    decide()
    bench.until(lambda: len(overlays) == 2)
    assert [wire.overlay_from_string(each)[1] for each in overlays] == [0, 2]
    assert (planner.asked, len(clouds)) == (2, 1)
