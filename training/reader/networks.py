"""The networks' layers. Plain convolutions only: every OpenCV version runs them, and runs them fast."""

from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

from vision.networks import CLASSIFIER_OUTPUTS, CROP, ESTIMATOR_OUTPUTS, MAPS


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3, padding: int = 1) -> list[Any]:
    return [
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    ]


def detector() -> Any:
    """Marks top faces and hands. Each cell at stride 8 gives 2×2 cells of every map: no upsampling."""
    head = nn.Conv2d(64, MAPS * 4, 1)
    nn.init.constant_(head.bias, -3)
    head.bias.data[4:8] = 0
    return nn.Sequential(
        *_layer(3, 16, 2, size=4),
        *_layer(16, 32, 2, size=4),
        *_layer(32, 32),
        *_layer(32, 48, 2, size=4),
        *_layer(48, 48),
        *_layer(48, 48),
        *_layer(48, 64),
        head,
    )


def classifier() -> Any:
    """Gives one crop's number, place, lean and flags."""
    return nn.Sequential(
        *_layer(6, 32, 2, size=4),
        *_layer(32, 32),
        *_layer(32, 64, 2),
        *_layer(64, 64),
        *_layer(64, 64, 2),
        *_layer(64, 80),
        *_layer(80, 96, 2),
        *_layer(96, 160, size=3, padding=0),
        nn.Conv2d(160, CLASSIFIER_OUTPUTS, 1),
    )


def fast_classifier() -> Any:
    """Has the classifier's outputs, but works from a smaller crop, for a sixth of the work."""
    return nn.Sequential(
        *_layer(6, 24, 2, size=4),
        *_layer(24, 32, 2, size=4),
        *_layer(32, 32),
        *_layer(32, 32),
        *_layer(32, 64, 2),
        *_layer(64, 64, 2),
        *_layer(64, 128, size=2, padding=0),
        *_layer(128, 96, size=1, padding=0),
        nn.Conv2d(96, CLASSIFIER_OUTPUTS, 1),
    )


def colour_estimator() -> Any:
    """Sees a die's own colours through shine and overexposure, and says how well."""
    head = nn.Conv2d(96, ESTIMATOR_OUTPUTS, 1)
    head.weight.data *= 0.2
    return nn.Sequential(
        *_layer(6, 24, 2, size=2, padding=0),
        *_layer(24, 32, 2, size=4),
        *_layer(32, 48, 2, size=4),
        *_layer(48, 96, size=3, padding=0),
        *_layer(96, 96, size=1, padding=0),
        head,
    )


@torch.no_grad()  # type: ignore[untyped-decorator]
def restore(network: Any, path: Path, pictures: Any) -> None:
    """Take an exported network's weights. Its batch norms are worked out anew from some pictures."""
    saved = (torch.tensor(onnx.numpy_helper.to_array(each)).float() for each in _weights(onnx.load(path)))
    for layer in network.eval():
        if isinstance(layer, nn.Conv2d):
            kernels, bias = next(saved), next(saved)
            kernels = nn.functional.pixel_shuffle(kernels, 2) if layer is network[0] else kernels
            scale = kernels.flatten(1).norm(dim=1) + 1e-6 if layer.bias is None else torch.ones(len(bias))
            layer.weight[:] = kernels / scale[:, None, None, None]
            if layer.bias is not None:
                layer.bias[:] = bias
        elif isinstance(layer, nn.BatchNorm2d):
            layer.running_var[:], layer.running_mean[:] = torch.var_mean(pictures, (0, 2, 3))
            layer.weight[:] = scale * (layer.running_var + layer.eps).sqrt()
            layer.bias[:] = scale * layer.running_mean + bias
        pictures = layer(pictures)
    network.train()


def export(network: Any, path: Path) -> None:
    """Write the network as ONNX, its batch norms folded in, for input as `vision.networks.run` gives it."""
    kernels = nn.functional.pixel_unshuffle(network[0].weight.detach(), 2).contiguous()
    first = nn.Conv2d(kernels.shape[1], len(kernels), kernels.shape[2], bias=False)
    first.weight.data = kernels
    network = nn.Sequential(first, *network[1:])
    free = {0: "count", 2: "rows", 3: "columns"}
    torch.onnx.export(
        network.eval().to(memory_format=torch.contiguous_format),
        torch.zeros(1, first.in_channels, CROP // 2 + 1, CROP // 2 + 1),
        path,
        input_names=["pictures"],
        output_names=["maps"],
        dynamic_axes={"pictures": free, "maps": {0: "count", 2: "cell_rows", 3: "cell_columns"}},
        opset_version=13,
        dynamo=False,
    )
    _halve(path)


def blend(path: Path, earlier: bytes, share: float) -> None:
    """Move an exported network's weights back towards those that it was trained from, by this share.

    A short training forgets a little of what a long one has learnt, and the mean of both does better.
    """
    model = onnx.load(path)
    for own, other in zip(_weights(model), _weights(onnx.load_from_string(earlier)), strict=True):
        now, before = (onnx.numpy_helper.to_array(each).astype("float32") for each in (own, other))
        mean = now + share * (before - now)
        own.CopyFrom(onnx.numpy_helper.from_array(mean.astype("float16"), own.name))
    onnx.save(model, path)


def _weights(model: Any) -> list[Any]:
    """Return an exported network's kernels and biases, in the order of its layers."""
    stored = {each.name.removesuffix(".half"): each for each in model.graph.initializer}
    return [stored[name] for node in model.graph.node if node.op_type == "Conv" for name in node.input[1:]]


def _halve(path: Path) -> None:
    """Store the weights in 16 bits. OpenCV widens them once, as it loads."""
    model = onnx.load(path)
    for weights in model.graph.initializer:
        name, values = weights.name, onnx.numpy_helper.to_array(weights)
        weights.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.half"))
        model.graph.node.insert(
            0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
        )
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)
