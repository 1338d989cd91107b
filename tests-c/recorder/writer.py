"""Writes through NVTXW with PyPI's nvtx. The argument, if any, is the session's configuration."""

import os
import sys
import time

import nvtx
from nvtx import writer

backend = writer.load_backend(os.environ["NVTXW3_LIBRARY"])
with writer.Session("log", backend=backend, config=" ".join(sys.argv[1:])) as session:
    domain = session.get_domain("device")
    scope = domain.get_scope("queue 1", parent=domain.get_scope("nic"))
    milliwatts = nvtx.CounterSemantics(unit="W", unit_scale_denominator=1000)
    power = domain.get_counter("power", int, semantics=milliwatts)
    clock = nvtx.TimestampType.CPU_CLOCK_GETTIME_REALTIME
    then = time.time_ns() - 3600 * 10**9
    with session.create_stream("events", domain=domain, scope=scope, time_domain_id=clock) as stream:
        stream.write_mark(then, message="reset", color=0xFF00FF00, category="control")
        stream.write_pushpop(then + 10, then + 110, message="send")
        stream.write_push(then + 20, message="copy")
        stream.write_pop(then + 50)
        stream.write_startend(then + 200, then + 300, message="wait")
        stream.write_start(then + 250, 7, message="retry")
        stream.write_end(then + 400, 7)
        stream.write_counter_sample(power, then + 500, 2500)
