"""The two networks' layers. Plain convolutions only: every OpenCV version runs them, and runs them fast."""

from pathlib import Path
from typing import Any

import torch
from torch import nn

from vision.networks import CROP, MAPS, VERDICTS


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3, padding: int = 1) -> list[Any]:
    return [
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    ]


def finder() -> Any:
    """Each cell at stride 8 gives 2×2 cells of every map, which costs less than upsampling."""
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


def judge() -> Any:
    """Reads one crop."""
    return nn.Sequential(
        *_layer(3, 32, 2, size=4),
        *_layer(32, 32),
        *_layer(32, 64, 2),
        *_layer(64, 64),
        *_layer(64, 64, 2),
        *_layer(64, 80),
        *_layer(80, 96, 2),
        *_layer(96, 160, size=3, padding=0),
        nn.Conv2d(160, VERDICTS, 1),
    )


def export(network: Any, path: Path) -> None:
    """Write the network as ONNX, its batch norms folded in."""
    free = {0: "count", 2: "rows", 3: "columns"}
    torch.onnx.export(
        network.eval().to(memory_format=torch.contiguous_format),
        torch.zeros(1, 3, CROP, CROP),
        path,
        input_names=["pictures"],
        output_names=["maps"],
        dynamic_axes={"pictures": free, "maps": {0: "count", 2: "cell_rows", 3: "cell_columns"}},
        opset_version=13,
        dynamo=False,
    )
