"""Trains a small PyTorch model on random data, with NVTX ranges around the phases of each step.

    nvtxide record -o trace -- python train.py
    nvtxide record -o trace -- torchrun --standalone --nproc-per-node 2 train.py

It runs with or without a GPU. `--plant` adds a fault for nvtxide to find:

    stall       one batch takes 3 s to load
    straggler   rank 1 takes 0.3 s longer in every forward pass
    hang        the last rank's loader never delivers one batch
    regression  every step of the optimizer takes 0.2 s longer
"""

import argparse
import os
import time

import torch
from torch import nn
from torch.cuda import nvtx
from torch.utils.data import DataLoader, Dataset

RANK = int(os.environ.get("RANK", 0))
WORLD_SIZE = int(os.environ.get("WORLD_SIZE", 1))
STEPS = 30
FAULTY_STEP = 12


class Batches(Dataset[tuple[torch.Tensor, torch.Tensor]]):
    def __init__(self, plant: str | None) -> None:
        self.plant = plant

    def __len__(self) -> int:
        return STEPS

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        with nvtx.range("load batch"):
            if index == FAULTY_STEP and self.plant == "stall":
                time.sleep(3)
            if index == FAULTY_STEP and self.plant == "hang" and RANK == WORLD_SIZE - 1:
                time.sleep(24 * 3600)
            return torch.randn(256, 512), torch.randint(10, (256,))


def train(model: nn.Module, device: str, plant: str | None) -> None:
    optimizer = torch.optim.AdamW(model.parameters())
    batches = iter(DataLoader(Batches(plant), batch_size=None, num_workers=2))
    for step in range(STEPS):
        with nvtx.range(f"step {step}"):
            with nvtx.range("data"):
                inputs, labels = (tensor.to(device) for tensor in next(batches))
            with nvtx.range("forward"):
                loss = nn.functional.cross_entropy(model(inputs), labels)
                if plant == "straggler" and RANK == 1:
                    time.sleep(0.3)
            with nvtx.range("backward"):
                loss.backward()
            with nvtx.range("optimizer"):
                optimizer.step()
                optimizer.zero_grad()
                if plant == "regression":
                    time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plant", choices=["stall", "straggler", "hang", "regression"])
    plant = parser.parse_args().plant

    if torch.cuda.is_available():
        device = "cuda"
        torch.cuda.set_device(RANK % torch.cuda.device_count())
    else:
        device = "cpu"
        # emit_nvtx waits for the GPU as it starts and ends, and needs one for nothing else.
        torch.cuda.synchronize = lambda device=None: None

    model: nn.Module = nn.Sequential(nn.Linear(512, 512), nn.ReLU(), nn.Linear(512, 10)).to(device)
    if WORLD_SIZE > 1:
        torch.distributed.init_process_group("gloo")  # NCCL would need a GPU for each rank.
        model = nn.parallel.DistributedDataParallel(model)

    with torch.autograd.profiler.emit_nvtx(record_shapes=True):
        train(model, device, plant)

    if WORLD_SIZE > 1:
        torch.distributed.destroy_process_group()


if __name__ == "__main__":
    main()
