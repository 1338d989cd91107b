"""Trains a PaddlePaddle model on the CPU. The argument, if any, is `stall` or `regression`."""

import sys
import time
from contextlib import contextmanager

import paddle
from paddle.base import core


@contextmanager
def nvtx_range(name):
    core.nvprof_nvtx_push(name)
    yield
    core.nvprof_nvtx_pop()


paddle.set_device("cpu")
model = paddle.nn.Linear(64, 10)
optimizer = paddle.optimizer.SGD(parameters=model.parameters())
for step in range(30):
    with nvtx_range(f"step {step}"):
        with nvtx_range("data"):
            inputs = paddle.randn([32, 64])
            if step == 12 and "stall" in sys.argv:
                time.sleep(3)
        with nvtx_range("forward"):
            loss = model(inputs).mean()
        with nvtx_range("backward"):
            loss.backward()
        with nvtx_range("optimizer"):
            optimizer.step()
            optimizer.clear_grad()
            if "regression" in sys.argv:
                time.sleep(0.2)
