"""Running a trained MLP without torch, in a fixed order of operations and on one thread.

Most inputs and most rectified units are zero, and are skipped. Fetching weights takes longer than using them, so four
inputs that share their first features run side by side, in lanes.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import compiled_with, inlined, internal

Floats = NDArray[np.float32]
Features = NDArray[np.int8]
UNIT = 16
"""Features are whole numbers, of which this one stands for 1. That keeps buffers small, and exact in bfloat16."""

LANES = 4
WIDEST_LAYER = 2560

_GROUP = 4
_LINE = 16  # floats in a cache line
_LANE = WIDEST_LAYER + _LINE  # a constant, so that the compiler can see that lanes do not overlap


class Network(NamedTuple):
    sizes: NDArray[np.int64]
    """Of the input and of each layer."""
    weights: Floats
    """By [layer, input, output], padded."""
    biases: Floats
    activity: Floats
    """Scratch: by [layer, lane * _LANE + unit], the input and the output of each layer."""
    active: NDArray[np.uint32]
    """Scratch: which inputs of a layer are not zero."""
    sums: Floats
    """Scratch: what `run_shared` found."""


@inlined
def quantize(value: float) -> int:
    """The feature that stands for a value."""
    return min(max(round(value * UNIT), -127), 127)


def _aligned_zeros(*shape: int) -> Floats:
    size = int(np.prod(shape))
    memory = np.zeros(size + _LINE, np.float32)
    return memory[-memory.ctypes.data // 4 % _LINE :][:size].reshape(shape)


def network_of(arrays: Mapping[str, NDArray], name: str) -> Network:
    """From arrays called NAME.0.weight, NAME.0.bias and so on, shaped as torch has them."""
    count = sum(key.startswith(f"{name}.") for key in arrays) // 2
    layers: Sequence[NDArray] = [arrays[f"{name}.{layer}.weight"] for layer in range(count)]
    sizes = np.array([layers[0].shape[1], *(len(layer) for layer in layers)], np.int64)
    # One input more than any layer has, which stays zero and pads the last group.
    inputs, outputs = (-(-int(size) // _LINE) * _LINE for size in (sizes.max() + 1, sizes[1:].max()))
    weights, biases = _aligned_zeros(count, inputs, outputs), _aligned_zeros(count, outputs)
    for number, layer in enumerate(layers):
        weights[number, : layer.shape[1], : len(layer)] = layer.T
        biases[number, : len(layer)] = arrays[f"{name}.{number}.bias"]
    weights[0] /= UNIT
    scratch = _aligned_zeros(count + 1, LANES * _LANE), np.zeros(inputs + _GROUP, np.uint32), _aligned_zeros(outputs)
    return Network(sizes, weights, biases, *scratch)


@inlined
def _in_lanes(activity: Floats, unit: Any, floor: Any) -> tuple[float, float, float, float]:
    """A unit's activity in each lane."""
    return (
        max(activity[unit], floor),
        max(activity[unit + _LANE], floor),
        max(activity[unit + 2 * _LANE], floor),
        max(activity[unit + 3 * _LANE], floor),
    )


@compiled_with(_nrt=False, no_cpython_wrapper=True, fastmath={"contract", "nnan", "nsz", "reassoc"})
def _add_inputs(network: Network, layer: int, first: int, last: int) -> None:
    """Add the effect of a range of a layer's inputs to its outputs."""
    weights, active = network.weights[layer], network.active
    inputs, outputs = network.activity[layer], network.activity[layer + 1]
    floor, count = np.float32(0 if layer else -128), 0  # hidden units are rectified as they are read
    for unit in range(first, last):
        a = _in_lanes(inputs, np.uint32(unit), floor)
        active[np.uint32(count)] = unit
        count += abs(a[0]) + abs(a[1]) + abs(a[2]) + abs(a[3]) > 0
    for padding in range(_GROUP):
        active[count + padding] = len(weights) - 1
    for group in range(0, count, _GROUP):
        i, j, k, m = active[group], active[group + 1], active[group + 2], active[group + 3]
        a, b = _in_lanes(inputs, i, floor), _in_lanes(inputs, j, floor)
        c, d = _in_lanes(inputs, k, floor), _in_lanes(inputs, m, floor)
        for out in range(min((network.sizes[layer + 1] + _LINE - 1) // _LINE * _LINE, WIDEST_LAYER)):
            w, x, y, z = weights[i, out], weights[j, out], weights[k, out], weights[m, out]
            outputs[out] += a[0] * w + b[0] * x + c[0] * y + d[0] * z
            outputs[out + _LANE] += a[1] * w + b[1] * x + c[1] * y + d[1] * z
            outputs[out + 2 * _LANE] += a[2] * w + b[2] * x + c[2] * y + d[2] * z
            outputs[out + 3 * _LANE] += a[3] * w + b[3] * x + c[3] * y + d[3] * z


@internal
def _start_layer(network: Network, layer: int, sums: Floats) -> None:
    for lane in range(LANES):
        outputs = network.activity[layer + 1, lane * _LANE :]
        for out in range(len(sums)):
            outputs[out] = sums[out]


@internal
def put_in_lane(network: Network, lane: int, features: Features, first: int, last: int) -> None:
    inputs, wanted = network.activity[0, lane * _LANE + first :], features[first:last]
    for index in range(len(wanted)):
        inputs[index] = wanted[index]


@internal
def run_shared(network: Network, features: Features, shared: int) -> None:
    """Work out the first layer's sums over the first `shared` features, for any number of calls of `run_lanes`."""
    put_in_lane(network, 0, features, 0, shared)
    _start_layer(network, 0, network.biases[0])
    _add_inputs(network, 0, 0, shared)
    for out in range(len(network.sums)):
        network.sums[out] = network.activity[1, out]


@internal
def run_lanes(network: Network, shared: int, lanes: int) -> None:
    """Run the first so many lanes, into which the rest of their features have been put."""
    sizes, inputs = network.sizes, network.activity[0]
    # Spare lanes repeat the first, so that a result does not depend on what was run before.
    for lane in range(lanes, LANES):
        for index in range(shared, sizes[0]):
            inputs[np.uint32(lane * _LANE + index)] = inputs[np.uint32(index)]
    for layer in range(len(sizes) - 1):
        _start_layer(network, layer, network.biases[layer] if layer else network.sums)
        _add_inputs(network, layer, 0 if layer else shared, sizes[layer])


@inlined
def output(network: Network, lane: int, index: int) -> float:
    return network.activity[len(network.sizes) - 1, lane * _LANE + index]


@inlined
def sigmoid(logit: float) -> float:
    return 1 / (1 + np.exp(-logit))
