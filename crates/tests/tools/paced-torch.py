"""Runs a PyTorch script with each backward pass a second longer, as in a large model.

On a busy machine the ranks of a tiny model really do hold each other up. With this, what the
scheduler adds is too small a part of a step to matter.
"""

import runpy
import sys
import time

import torch

backward = torch.Tensor.backward


def slow_backward(loss):
    time.sleep(1)
    backward(loss)


torch.Tensor.backward = slow_backward
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
