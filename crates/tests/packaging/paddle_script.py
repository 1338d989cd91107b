import paddle
from paddle.base import core

core.nvprof_nvtx_push("step")
print(float(paddle.ones([2, 2]).sum()))
core.nvprof_nvtx_pop()
