"""A cost map as a point cloud, which is as sparse as the map is, and which rviz colours by its field `cost`."""

from array import array

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from mario_sim.cost_map import CostMap
from mario_sim.errors import InputError
from mario_sim.tiles import FARTHEST

_NAMES = "x", "y", "z", "cost"
_DEPTH = -1.2  # behind the tiles, and in front of the backdrop


def costs_to_cloud(costs: CostMap, height: int, header: Header) -> PointCloud2:
    columns, rows, values = costs.T
    points = np.column_stack([columns + 0.5, height - rows - 0.5, np.full_like(values, _DEPTH), values]).astype("<f4")
    fields = [
        PointField(name=name, offset=4 * n, datatype=PointField.FLOAT32, count=1) for n, name in enumerate(_NAMES)
    ]
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=fields,
        point_step=4 * len(fields),
        row_step=points.nbytes,
        data=array("B", points.tobytes()),
        is_dense=True,
    )


def costs_from_cloud(cloud: PointCloud2, height: int) -> CostMap:
    """A user's node may lay its points out in any way, so long as they have `x`, `y` and `cost`."""
    offsets = {field.name: field.offset for field in cloud.fields if field.datatype == PointField.FLOAT32}
    names, number = ["x", "y", "cost"], ">f4" if cloud.is_bigendian else "<f4"
    try:
        layout = {"names": names, "formats": [number] * 3, "offsets": [offsets[name] for name in names]}
        point = np.dtype(layout | {"itemsize": cloud.point_step})  # type: ignore[call-overload]
        points = np.frombuffer(cloud.data, point, cloud.width * cloud.height)
    except (KeyError, ValueError, OverflowError):
        raise InputError("each point needs x, y and cost, as float32") from None
    points = points[(abs(points["x"]) < FARTHEST) & (abs(points["y"]) < FARTHEST) & np.isfinite(points["cost"])]
    return np.column_stack([np.floor(points["x"]), height - 1 - np.floor(points["y"]), points["cost"]])
