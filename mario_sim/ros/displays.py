"""What the simulator publishes for rviz and other tools. Most of it is built only while someone subscribes."""

import time
from array import array
from collections import deque

import numpy as np
from geometry_msgs.msg import Point, TransformStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from mario_sim.cost_map import CHUNK_COLUMNS, columns_around
from mario_sim.kinds import KIND_NAMES, MARIO_KINDS
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.ros import topics
from mario_sim.ros.markers import backdrop_marker, body_marker, goal_marker, shapes, tile_markers
from mario_sim.ros.node import MarioNode
from mario_sim.ros.wire import header_at, pixels_to_point
from mario_sim.tasks.episode import Episode
from mario_sim.tiles import FLOOR, SOLID, TILE_PIXELS, Grid

BASE_FRAME = "base_link"

_OCCUPANCY = np.where(SOLID, 100, 50 * FLOOR).astype(np.int8)
_CAMERA_BACKLOG = 5
_REFRESH_SECONDS = 2.0
_TRAIL_STEPS = 100


class Displays:
    def __init__(self, node: MarioNode) -> None:
        self._map, self._odom = topics.MAP.publisher(node), topics.ODOM.publisher(node)
        self._markers, self._clock = topics.MARKERS.publisher(node), topics.CLOCK.publisher(node)
        self._camera = topics.CAMERA.publisher(node, _CAMERA_BACKLOG)
        self._tf = topics.TF.publisher(node) if topics.TF.is_available else None
        self._mapped = b""
        self._chunks: dict[int, bytes] = {}
        """The tiles of each range of columns, as viewers last had them."""
        self._refreshed = self._viewers = 0.0
        self._trail: deque[Point] = deque(maxlen=_TRAIL_STEPS)
        self._shown = (-1, -1)

    @property
    def viewers(self) -> int:
        return self._markers.get_subscription_count()

    def publish(self, episode: Episode, stamp: int) -> None:
        header = header_at(stamp)
        if self._clock.get_subscription_count():
            self._clock.publish(Clock(clock=header.stamp))
        if episode.steps == 0 or self._map.get_subscription_count():
            self._publish_map(episode.game.tiles, header)
        if self._odom.get_subscription_count() or (self._tf and self._tf.get_subscription_count()):
            self._publish_pose(episode, header)
        if self.viewers:
            self._publish_markers(episode, header)
        if self._camera.get_subscription_count():
            self._publish_picture(episode, header)

    def _publish_picture(self, episode: Episode, header: Header) -> None:
        from mario_sim.drawing.picture import Marks, Painter

        picture = Painter(episode.spec.level).rgb(episode.game, Marks(episode.goal))
        height, width, channels = picture.shape
        image = Image(header=header, height=height, width=width, encoding="rgb8", step=width * channels)
        image.data = array("B", picture.tobytes())
        self._camera.publish(image)

    def _publish_map(self, tiles: Grid, header: Header) -> None:
        occupancy = _OCCUPANCY[tiles[::-1]].tobytes()
        if occupancy != self._mapped:
            self._mapped = occupancy
            grid = OccupancyGrid(header=header, data=array("b", occupancy))
            grid.info.resolution, (grid.info.height, grid.info.width) = 1.0, tiles.shape
            self._map.publish(grid)

    def _publish_pose(self, episode: Episode, header: Header) -> None:
        mario, to_metres_a_second = episode.game.mario, FRAMES_PER_SECOND / TILE_PIXELS
        odometry = Odometry(header=header, child_frame_id=BASE_FRAME)
        position = odometry.pose.pose.position = pixels_to_point(mario.x, mario.y, episode.spec.level.height)
        falling = 0.0 if mario.on_ground else mario.vy
        odometry.twist.twist.linear = Vector3(x=mario.vx * to_metres_a_second, y=-falling * to_metres_a_second)
        self._odom.publish(odometry)
        if self._tf:
            transform = TransformStamped(header=header, child_frame_id=BASE_FRAME)
            transform.transform.translation = Vector3(x=position.x, y=position.y)
            self._tf.publish(topics.TF.message_class()(transforms=[transform]))

    def _publish_markers(self, episode: Episode, header: Header) -> None:
        game, height = episode.game, episode.spec.level.height
        mario, markers = game.mario, []
        if episode.number != self._shown[0]:
            markers = [m for chunk in self._chunks for m in tile_markers(header, game.tiles[:, :0], 0, chunk)]
            self._chunks.clear()
            self._trail.clear()
        if (episode.number, episode.steps) != self._shown:
            self._shown = episode.number, episode.steps
            self._trail.append(pixels_to_point(mario.x, mario.y - 6, height, 0.3))
        changed = self._changed_tiles(game.tiles, int(mario.x) // TILE_PIXELS, header)
        # rviz refuses an array that names a marker twice.
        markers = [old for old in markers if old.id not in self._chunks] + changed
        bodies = [(KIND_NAMES[MARIO_KINDS[mario.size]], mario.x, mario.y), *(sprite[:3] for sprite in game.sprites)]
        trail = list(self._trail) if len(self._trail) > 1 else []
        markers += [
            backdrop_marker(header, episode.spec.level.width, height),
            body_marker(header, bodies, height),
            goal_marker(header, episode.goal, height),
            shapes(header, "trail", Marker.LINE_STRIP, 0.1, trail, "b" * len(trail)),
        ]
        self._markers.publish(MarkerArray(markers=markers))

    def _changed_tiles(self, tiles: Grid, column: int, header: Header) -> list[Marker]:
        """Those near Mario. Now and then all of them are sent again, for viewers that came late."""
        if self.viewers != self._viewers or time.monotonic() - self._refreshed > _REFRESH_SECONDS:
            self._viewers, self._refreshed = self.viewers, time.monotonic()
            self._chunks = dict.fromkeys(self._chunks, b"")
        markers = []
        for left in columns_around(column)[::CHUNK_COLUMNS]:
            part, chunk = tiles[:, left : left + CHUNK_COLUMNS], left // CHUNK_COLUMNS
            if part.size and part.tobytes() != self._chunks.get(chunk):
                self._chunks[chunk] = part.tobytes()
                markers += tile_markers(header, part, left, chunk)
        return markers
