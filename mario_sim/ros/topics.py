"""Every topic: its name, its type, and whether it is latched. Names are relative, so namespaces work."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from rclpy.qos import DurabilityPolicy, QoSProfile

_BACKLOG = 1000


class Topic(NamedTuple):
    name: str
    type: str
    latched: bool = False
    kept: int = 1
    """How many messages a late subscriber gets, if it is latched."""

    @property
    def is_available(self) -> bool:
        """The wheels have no tf2_msgs."""
        return find_spec(self.type.split("/")[0]) is not None

    def message_class(self) -> Any:
        package, _, name = self.type.split("/")
        return getattr(import_module(f"{package}.msg"), name)

    def qos(self, depth: int) -> QoSProfile:
        durability = DurabilityPolicy.TRANSIENT_LOCAL if self.latched else DurabilityPolicy.VOLATILE
        return QoSProfile(depth=depth, durability=durability)

    def publisher(self, node: Any, depth: int = 100) -> Any:
        return node.create_publisher(self.message_class(), self.name, self.qos(self.kept if self.latched else depth))

    def subscribe(self, node: Any, callback: Any, raw: bool = False) -> Any:
        return node.create_subscription(self.message_class(), self.name, callback, self.qos(_BACKLOG), raw=raw)


SPEC = Topic("world/spec", "std_msgs/msg/String", latched=True)
TILES = Topic("world/tiles", "sensor_msgs/msg/Image")
BODIES = Topic("world/bodies", "sensor_msgs/msg/PointCloud2")
STATUS = Topic("world/status", "diagnostic_msgs/msg/DiagnosticArray")
ACTION = Topic("action", "sensor_msgs/msg/Joy")
GOAL_POSE = Topic("goal_pose", "geometry_msgs/msg/PoseStamped")
CLICKED_POINT = Topic("clicked_point", "geometry_msgs/msg/PointStamped")
GOAL_RESULT = Topic("goal_result", "diagnostic_msgs/msg/DiagnosticArray", latched=True, kept=100)
JOY = Topic("joy", "sensor_msgs/msg/Joy")
OBJECTIVE = Topic("objective", "geometry_msgs/msg/PointStamped")
PLAN = Topic("plan", "nav_msgs/msg/Path", latched=True)
WAYPOINT = Topic("waypoint", "geometry_msgs/msg/PointStamped")
COSTS = Topic("costs", "sensor_msgs/msg/PointCloud2", latched=True)
OVERLAY = Topic("overlay", "std_msgs/msg/String", latched=True)
DIAGNOSTICS = Topic("diagnostics", "diagnostic_msgs/msg/DiagnosticArray", latched=True)
MAP = Topic("map", "nav_msgs/msg/OccupancyGrid", latched=True)
ODOM = Topic("odom", "nav_msgs/msg/Odometry")
MARKERS = Topic("markers", "visualization_msgs/msg/MarkerArray")
CAMERA = Topic("camera", "sensor_msgs/msg/Image")
CLOCK = Topic("clock", "rosgraph_msgs/msg/Clock")
TF = Topic("tf", "tf2_msgs/msg/TFMessage")
RECORDING = Topic("recording", "std_msgs/msg/Empty", latched=True)
RECORDED_TO = Topic("recorded_to", "std_msgs/msg/Int64", latched=True)

SNAPSHOT = (TILES, BODIES, STATUS)
ANSWERS = (OBJECTIVE, WAYPOINT, ACTION)
"""In the order in which they are decided."""
RECORDED = (
    SPEC, *SNAPSHOT, ACTION, GOAL_POSE, CLICKED_POINT, OBJECTIVE, PLAN, WAYPOINT, OVERLAY, DIAGNOSTICS, MAP, ODOM,
    GOAL_RESULT, COSTS, MARKERS, CLOCK, TF,
)  # fmt: skip
