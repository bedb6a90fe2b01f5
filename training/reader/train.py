"""Train one network: `python -m training.reader.train finder|judge|skimmer FOLDER --steps N`."""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional
from tqdm import trange

from training.reader import networks as layers
from training.reader.samples import Scenes, is_at_a_die
from training.reader.tracer import Array
from vision import finding, networks
from vision.pyramid import Pyramid

_logistic = partial(functional.binary_cross_entropy_with_logits, reduction="none")
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # emulating it is far slower than float32


def _forward(network: Any, pictures: Array) -> Any:
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
        return network(torch.from_numpy(pictures).permute(0, 3, 1, 2)).float()


def _finder_losses(network: Any, scenes: Scenes) -> dict[str, Any]:
    patches, targets, weights = zip(*(scenes.patch() for _ in range(24)), strict=True)
    maps = functional.pixel_shuffle(
        _forward(network, np.array([networks.finder_input(p) for p in patches])), 2
    )
    target, weight = torch.from_numpy(np.array(targets)), torch.from_numpy(np.array(weights))
    heat, wanted = maps[:, networks.HEAT], target[:, networks.HEAT]
    size_error = (maps[:, networks.LOG_SIZE] - target[:, networks.LOG_SIZE]).abs()
    focus = (heat.sigmoid() - wanted).abs() + 0.05  # easy ground teaches nothing
    return {
        "heat": 60 * (_logistic(heat, wanted) * focus * weight).mean(),
        "size": 2 * (size_error * wanted).sum() / (wanted.sum() + 1),
        "hand": 2 * _logistic(maps[:, networks.HAND], target[:, networks.HAND]).mean(),
    }


def _judged(crops: Sequence[Array], side: int) -> Array:
    return networks.judge_input(np.array([cv2.resize(crop, (side, side)) for crop in crops]))


def _inputs(name: str, scenes: Scenes, count: int) -> Array:
    if name == "finder":
        return np.array([networks.finder_input(scenes.patch()[0]) for _ in range(count)])
    return _judged([scenes.crop()[0] for _ in range(count)], networks.CROPS[name])


def _judge_losses(network: Any, scenes: Scenes, decoys: Array, name: str) -> dict[str, Any]:
    """The skimmer may pass a hard number on to the judge, but it must know a flat die when it sees one."""
    side, skims = networks.CROPS[name], name == "skimmer"
    crops, targets = zip(*(scenes.crop(decoys, skims) for _ in range(64)), strict=True)
    verdict = _forward(network, _judged(crops, side)).flatten(1)
    target = torch.from_numpy(np.array(targets))
    die, error = (
        target[:, networks.IS_DIE],
        functional.smooth_l1_loss(verdict, target, reduction="none", beta=0.03),
    )
    flags = _logistic(verdict[:, :4], target[:, :4])
    value = functional.cross_entropy(
        verdict[:, networks.VALUES], target[:, networks.VALUES], reduction="none"
    )
    place = error[:, networks.CENTRE].sum(1) * 2 + error[:, networks.STRETCH].sum(1) * 1.5
    return {
        "die": flags[:, networks.IS_DIE].mean(),
        "value": (value * die * (1 - 0.7 * target[:, networks.COVERED])).mean(),
        "flags": 0.6 * ((flags[:, 1:].sum(1) + flags[:, networks.STACKED]) * die).mean(),
        "place": (place * die).mean(),
        "turn": 0.3 * (error[:, networks.TURN].sum(1) * die).mean(),
        "lean": (5 if skims else 1) * (error[:, networks.LEAN].sum(1) * die).mean(),
    }


def _decoys(scenes: Scenes) -> Array:
    """Collect what the finder mistakes for dice: the judge has to refuse exactly that."""
    found = []
    for n in scenes.rng.permutation(len(scenes.scenes))[:6000]:
        picture, dice, _ = scenes.scenes[n]
        for spot in finding.search(
            Pyramid(picture), scenes.rng.choice([0.375, 0.5, 0.75, 1]), least=0.07
        ).spots:
            x, y = spot.place.real, spot.place.imag
            if not is_at_a_die(dice, np.array([x, y]), spot.size):
                found.append((n, x, y, spot.size))
    return np.array(found)


def _fit(
    network: Any, losses: Callable[[], dict[str, Any]], steps: int, rate: float, checkpoint: Path
) -> None:
    kernels, others = (
        [p for p in network.parameters() if (p.ndim > 1) == wanted] for wanted in (True, False)
    )
    groups = [{"params": kernels, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    means: dict[str, float] = {}
    for step in (progress := trange(steps, mininterval=20)):
        for group in optimiser.param_groups:
            group["lr"] = rate * min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
        parts = losses()
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        optimiser.step()
        for name, part in parts.items():
            means[name] = means.get(name, 0) + (part.item() - means.get(name, 0)) / min(step + 1, 200)
        progress.set_postfix(means, refresh=False)
        if not math.isfinite(sum(means.values())):
            raise SystemExit("The training has diverged. Lower --rate.")
        if step % 500 == 0 or step == steps - 1:
            torch.save(network.state_dict(), checkpoint)


def main() -> None:
    """Train on the folder's scenes, going on from its checkpoint if there is one, and export the network."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["finder", *networks.CROPS])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=10000)
    parser.add_argument("--rate", type=float, default=0.003)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--further", action="store_true", help="start from the shipped network")
    parser.add_argument("--out", type=Path, default=networks.MODELS, help="the folder for the ONNX file")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    scenes = Scenes(arguments.folder, np.random.default_rng(arguments.seed))
    network = getattr(layers, arguments.network)().to(memory_format=torch.channels_last)
    checkpoint = arguments.folder / f"{arguments.network}.pt"
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    elif arguments.further:
        pictures = torch.from_numpy(_inputs(arguments.network, scenes, 2000)).permute(0, 3, 1, 2)
        layers.restore(network, networks.MODELS / f"{arguments.network}.onnx", pictures)
    if arguments.network == "finder":
        losses = partial(_finder_losses, network, scenes)
    else:
        losses = partial(_judge_losses, network, scenes, _decoys(scenes), arguments.network)
    _fit(network, losses, arguments.steps, arguments.rate, checkpoint)
    layers.export(network, arguments.out / f"{arguments.network}.onnx")


if __name__ == "__main__":
    main()
