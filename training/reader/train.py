"""Train one network: `python -m training.reader.train NETWORK FOLDER --steps N`."""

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
from training.reader.crops import Crop, Crops
from training.reader.samples import Scenes
from training.reader.swatches import Swatches
from training.reader.tracer import Array
from vision import networks

_logistic = partial(functional.binary_cross_entropy_with_logits, reduction="none")
_SHARE_OF_SHIPPED = 0.25  # in the weights that `--further` writes
_STATISTICS_BATCH = 2000  # inputs from which a shipped network's batch norms are worked out anew
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # emulating it is far slower than float32


def _forward(network: Any, pictures: Array) -> Any:
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
        return network(torch.from_numpy(pictures).permute(0, 3, 1, 2)).float()


def _detector_losses(network: Any, scenes: Scenes) -> dict[str, Any]:
    patches, targets, weights = zip(*(scenes.patch() for _ in range(24)), strict=True)
    inputs = np.array([networks.detector_input(patch) for patch in patches])
    maps = functional.pixel_shuffle(_forward(network, inputs), 2)
    target, weight = torch.from_numpy(np.array(targets)), torch.from_numpy(np.array(weights))
    score, wanted = maps[:, networks.SCORE], target[:, networks.SCORE]
    size_error = (maps[:, networks.LOG_SIZE] - target[:, networks.LOG_SIZE]).abs()
    focus = (score.sigmoid() - wanted).abs() + 0.05  # easy ground teaches nothing
    return {
        "score": 60 * (_logistic(score, wanted) * focus * weight).mean(),
        "size": 2 * (size_error * wanted).sum() / (wanted.sum() + 1),
        "hand": 2 * _logistic(maps[:, networks.HAND], target[:, networks.HAND]).mean(),
    }


def _classifier_inputs(name: str, crops: Sequence[Crop]) -> Array:
    side = networks.CROPS[name]
    pictures = [cv2.resize(crop.picture, (side, side)) for crop in crops]
    return networks.classifier_input(pictures, [crop.flat for crop in crops])


def _classifier_losses(network: Any, name: str, crops: Crops) -> dict[str, Any]:
    """Classify a batch, and tell the sampler what was hard."""
    others = crops.others.pick(7 if crops.fast else 17)
    picked = crops.dice.pick(64 - len(others))
    batch = [*map(crops.of_die, picked.tolist()), *map(crops.of_other, others.tolist())]
    output = _forward(network, _classifier_inputs(name, batch)).flatten(1)
    target = torch.from_numpy(np.array([crop.target for crop in batch]))
    die, cocked = target[:, networks.IS_DIE], target[:, networks.COCKED]
    error = functional.smooth_l1_loss(output, target, reduction="none", beta=0.03)
    flags = _logistic(output[:, :4], target[:, :4])
    value = functional.cross_entropy(output[:, networks.VALUES], target[:, networks.VALUES], reduction="none")
    value = value * (1 - 0.7 * torch.maximum(target[:, networks.COVERED], cocked))
    place = error[:, networks.CENTRE].sum(1) * 2 + error[:, networks.STRETCH].sum(1) * 1.5
    # Without the flat lean, a cocked die can't always be known, and more practice wouldn't help.
    hinted = torch.tensor([crop.flat is not None for crop in batch])
    hardness = flags[:, networks.IS_DIE] + value + (flags[:, networks.COCKED] + (place - 0.2).relu()) * hinted
    crops.dice.rate(picked, hardness.detach().numpy()[: len(picked)])
    crops.others.rate(others, flags.detach().numpy()[len(picked) :, networks.IS_DIE])
    return {
        "die": flags[:, networks.IS_DIE].mean(),
        "value": (value * die).mean(),
        "cocked": (flags[:, networks.COCKED] * die * (0.5 + hinted)).mean(),
        "flags": 0.5 * ((flags[:, networks.STACKED] + flags[:, networks.COVERED]) * die).mean(),
        "place": 1.5 * (place * die).mean(),
        "turn": 0.4 * (error[:, networks.TURN].sum(1) * die).mean(),
        "lean": (error[:, networks.LEAN].sum(1) * die).mean(),
    }


def _swatch_batch(swatches: Swatches, count: int) -> tuple[Array, Array]:
    pictures, matt = zip(*(swatches.any() for _ in range(count)), strict=True)
    inputs, medians = networks.colour_estimator_input(np.array(pictures))
    return inputs, (np.log(np.array(matt) + networks.DARKEST) - medians).astype(np.float32)


def _colour_estimator_losses(network: Any, swatches: Swatches) -> dict[str, Any]:
    """The likelihood has heavy tails, so that one odd die doesn't widen the error of all."""
    inputs, wanted = _swatch_batch(swatches, 128)
    found = _forward(network, inputs).flatten(1)
    miss = found[:, networks.TONES] - torch.from_numpy(wanted)
    shared = found[:, networks.SHARED_ERROR].view(-1, 4, 3)
    covariance = torch.diag_embed(found[:, networks.OWN_ERROR] ** 2 + 0.008**2) + shared @ shared.mT
    squared_distance = (miss * torch.linalg.solve(covariance, miss)).sum(1)
    return {
        "likelihood": (7 * torch.log1p(squared_distance / 10) + covariance.logdet() / 2).mean(),
        "miss": 10 * miss.abs().mean(),
    }


def _task(network: Any, name: str, scenes: Scenes) -> tuple[Callable[[], dict[str, Any]], Array]:
    """Return what gives the network's losses on a new batch, and many inputs like that batch's."""
    if name == "detector":
        patches = [networks.detector_input(scenes.patch()[0]) for _ in range(_STATISTICS_BATCH)]
        return partial(_detector_losses, network, scenes), np.array(patches)
    if name == "colour_estimator":
        swatches = Swatches(scenes)
        return partial(_colour_estimator_losses, network, swatches), _swatch_batch(
            swatches, _STATISTICS_BATCH
        )[0]
    crops = Crops(scenes, fast=name == "fast_classifier")
    dice = [crops.of_die(number) for number in crops.dice.pick(_STATISTICS_BATCH)]
    return partial(_classifier_losses, network, name, crops), _classifier_inputs(name, dice)


def _fit(
    network: Any, losses: Callable[[], dict[str, Any]], steps: int, rate: float, checkpoint: Path
) -> None:
    kernels = [each for each in network.parameters() if each.ndim > 1]
    others = [each for each in network.parameters() if each.ndim == 1]
    groups = [{"params": kernels, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    means: dict[str, float] = {}
    for step in (progress := trange(steps, mininterval=20)):
        for group in optimiser.param_groups:
            warming_up, cooling_down = (step + 1) / 100, (1 - step / steps) / 0.7
            group["lr"] = rate * min(warming_up, 1, cooling_down)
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
    parser.add_argument("network", choices=list(networks.INPUTS))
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
    losses, inputs = _task(network, arguments.network, scenes)
    checkpoint = arguments.folder / f"{arguments.network}.pt"
    shipped, trained = (folder / f"{arguments.network}.onnx" for folder in (networks.MODELS, arguments.out))
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    elif arguments.further:
        layers.restore(network, shipped, torch.from_numpy(inputs).permute(0, 3, 1, 2))
    _fit(network, losses, arguments.steps, arguments.rate, checkpoint)
    earlier = shipped.read_bytes() if arguments.further else None  # the export may replace it
    layers.export(network, trained)
    if earlier:
        layers.blend(trained, earlier, _SHARE_OF_SHIPPED)


if __name__ == "__main__":
    main()
