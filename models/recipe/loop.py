"""The training loop that the networks share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from upcard.models.art.paint import Image
from upcard.models.recipe.muon import Muon, suits_muon

CHECKPOINT_STEPS = 500
WARM_UP = 0.03  # share of the steps
LAST_RATE = 0.01  # share of the peak rate
WEIGHT_DECAY = 0.03
MUON_RATE = 4  # times Adam's
UNKNOWN = -100  # torch's mark for a target to leave out

# Draws one batch with the generator and returns its losses by name.
Step = Callable[[nn.Module, Random], dict[str, Tensor]]


@dataclass(frozen=True, slots=True)
class Schedule:
    steps: int
    rate: float
    seed: int = 0


def as_batch(pictures: list[Image]) -> Tensor:
    """Pictures as floats from 0 to 255, channels first in shape and last in memory, which CPUs prefer."""
    return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float()


def half_precision() -> torch.autocast:
    """bfloat16 about doubles the speed of a CPU that has it, and is far slower on one that has not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def _optimisers(network: nn.Module) -> dict[str, torch.optim.Optimizer]:
    hidden = [p for p in network.parameters() if suits_muon(p)]
    rest = [p for p in network.parameters() if not suits_muon(p)]
    weights = [{"params": [p for p in rest if p.ndim > 1], "weight_decay": WEIGHT_DECAY}]
    others = [{"params": [p for p in rest if p.ndim <= 1], "weight_decay": 0}]
    adam = torch.optim.AdamW(weights + others, betas=(0.9, 0.99), fused=True)
    return {"optimiser": adam, **({"muon": Muon(hidden, WEIGHT_DECAY)} if hidden else {})}


@contextmanager
def _subnormals_flushed() -> Iterator[None]:
    """A dead unit's momentum decays into numbers that halve a CPU's speed. The setting affects all other code too."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_subnormals_flushed()
def train(network: nn.Module, step: Step, schedule: Schedule, checkpoint: Path) -> None:
    network.to(memory_format=torch.channels_last).train()
    optimisers = _optimisers(network)
    done, recent = 0, dict[str, Tensor]()
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu")
        network.load_state_dict(saved["network"])
        for name, optimiser in optimisers.items():
            optimiser.load_state_dict(saved[name])
        done = saved["step"]
    progress = tqdm(
        range(done, schedule.steps), f"training the {checkpoint.stem}", schedule.steps, initial=done, mininterval=2
    )
    for number in progress:
        share = (number + 1) / schedule.steps
        rate = schedule.rate * min(share / WARM_UP, max(LAST_RATE, min(1, 1.4 * (1 - share))))
        for optimiser in optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = rate * (MUON_RATE if isinstance(optimiser, Muon) else 1)
        losses = step(network, Random(f"{schedule.seed} {number}"))
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5, foreach=True)
        for gradient in (parameter.grad for parameter in network.parameters() if parameter.grad is not None):
            gradient.nan_to_num_(0, 0, 0)
        for optimiser in optimisers.values():
            optimiser.step()
        recent = {name: recent.get(name, loss).lerp(loss, 0.01).detach() for name, loss in losses.items()}
        if (number + 1) % CHECKPOINT_STEPS == 0 or share == 1:
            progress.set_postfix({name: loss.item() for name, loss in recent.items()})
            unfinished = checkpoint.with_suffix(".part")
            states = {name: optimiser.state_dict() for name, optimiser in optimisers.items()}
            torch.save({"network": network.state_dict(), **states, "step": number + 1}, unfinished)
            unfinished.replace(checkpoint)
    network.eval()
