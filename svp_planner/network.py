"""Running a trained multilayer perceptron without torch.

One input is run at a time, in a fixed order of operations, so a decision never depends on a batch or on threads.
Most inputs and most rectified units are zero, and are skipped.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mario_sim.jit import compiled_with, internal

Floats = NDArray[np.float32]
Features = NDArray[np.int8]
UNIT = 16
"""Features are whole numbers, of which this one stands for 1. That keeps replay small, and exact in bfloat16."""

_GROUP = 4
_LINE = 16  # floats in a cache line


class Network(NamedTuple):
    sizes: NDArray[np.int64]
    """Of the input and of each layer."""
    weights: Floats
    """By [layer, input, output], padded."""
    biases: Floats
    activity: Floats
    """Scratch: the input and the output of each layer."""
    active: NDArray[np.uint32]
    """Scratch: which inputs of a layer are not zero."""
    sums: Floats
    """Scratch: what `run_shared` found."""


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
    scratch = _aligned_zeros(count + 1, inputs), np.zeros(inputs + _GROUP, np.uint32), _aligned_zeros(outputs)
    return Network(sizes, weights, biases, *scratch)


@compiled_with(_nrt=False, no_cpython_wrapper=True, fastmath={"contract"})
def _add_inputs(network: Network, layer: int, first: int, last: int) -> None:
    """Add the effect of a range of a layer's inputs to its outputs."""
    weights, activity, active = network.weights, network.activity, network.active
    count = 0
    for index in range(first, last):
        active[np.uint32(count)] = index
        count += activity[layer, np.uint32(index)] > 0 if layer else activity[0, np.uint32(index)] != 0
    for padding in range(_GROUP):
        active[count + padding] = weights.shape[1] - 1
    outputs = (network.sizes[layer + 1] + _LINE - 1) // _LINE * _LINE
    for group in range(0, count, _GROUP):
        a, b, c, d = active[group], active[group + 1], active[group + 2], active[group + 3]
        by_a, by_b, by_c, by_d = activity[layer, a], activity[layer, b], activity[layer, c], activity[layer, d]
        for out in range(outputs):
            activity[layer + 1, out] += (
                by_a * weights[layer, a, out]
                + by_b * weights[layer, b, out]
                + by_c * weights[layer, c, out]
                + by_d * weights[layer, d, out]
            )


@internal
def _feed(network: Network, features: Features, first: int, last: int, sums: Floats) -> None:
    activity = network.activity
    for index in range(first, last):
        activity[0, index] = features[index]
    for out in range(len(sums)):
        activity[1, out] = sums[out]
    _add_inputs(network, 0, first, last)


@internal
def run_shared(network: Network, features: Features, shared: int) -> None:
    """Work out the first layer's sums over the first `shared` features, for any number of calls of `run_rest`."""
    _feed(network, features, 0, shared, network.biases[0])
    for out in range(len(network.sums)):
        network.sums[out] = network.activity[1, out]


@internal
def run_rest(network: Network, features: Features, shared: int) -> None:
    sizes, activity, biases = network.sizes, network.activity, network.biases
    _feed(network, features, shared, sizes[0], network.sums)
    for layer in range(1, len(sizes) - 1):
        for out in range(biases.shape[1]):
            activity[layer + 1, out] = biases[layer, out]
        _add_inputs(network, layer, 0, sizes[layer])


@internal
def output(network: Network, index: int) -> float:
    return network.activity[len(network.sizes) - 1, index]


@internal
def best_output(network: Network) -> int:
    best = 0
    for index in range(network.sizes[-1]):
        if output(network, index) > output(network, best):
            best = index
    return best
