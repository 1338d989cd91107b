"""The PyPI package nvtx. It takes jobs as harness.c does, and heeds only their first two fields."""

import json
import sys
import time

import nvtx  # type: ignore[import-not-found]


def push(calls: int) -> None:
    for _ in range(calls):
        nvtx.push_range("forward", domain="bench")
        nvtx.pop_range(domain="bench")


def annotate(calls: int) -> None:
    @nvtx.annotate("forward", domain="bench")  # type: ignore[untyped-decorator]
    def forward() -> None:
        pass

    for _ in range(calls):
        forward()


for job in sys.argv[1:]:
    title, count = job.split(":")[:2]
    workload = {"push": push, "annotate": annotate}[title]
    workload(1)
    began = time.perf_counter_ns()
    workload(int(count))
    elapsed = time.perf_counter_ns() - began
    print(json.dumps({"calls": int(count) + 1, "ns": elapsed / int(count)}))
