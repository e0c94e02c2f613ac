"""Trains on two ranks in two network namespaces, over TCP, with a delay on the link between them.

Run it as root, in a namespace of its own: `unshare --net python bench/cluster_link.py EDGES [OPTIONS]`. The
link is a pair of TUN devices, between which this script holds each packet back: not every kernel has netem.
"""

import fcntl
import filecmp
import os
import queue
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from cluster import MPI_AMBLE, MPIRUN
from common import measure

NEAR, FAR = "10.0.0.1", "10.0.0.2"
TUNSETIFF, TUN_WITHOUT_HEADER = 0x400454CA, 0x1001
MTU = 65000


def tun(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TUN_WITHOUT_HEADER))
    return device


class Wire:
    """One direction of the link."""

    def __init__(self, source: int, target: int) -> None:
        self.delay = 0.0
        self.carried = 0
        self._packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        threading.Thread(target=self._take, args=[source], daemon=True).start()
        threading.Thread(target=self._deliver, args=[target], daemon=True).start()

    def _take(self, source: int) -> None:
        while packet := os.read(source, MTU):
            self._packets.put((time.monotonic() + self.delay, packet))

    def _deliver(self, target: int) -> None:
        while True:
            due, packet = self._packets.get()
            if (early := due - time.monotonic()) > 0:
                time.sleep(early)
            self.carried += os.write(target, packet)


def connect(far_process: int) -> list[Wire]:
    near, far = tun("near"), tun("far")
    measure("ip", "link", "set", "far", "netns", far_process)
    for process, device, address in ((os.getpid(), "near", NEAR), (far_process, "far", FAR)):
        ip = ["nsenter", "-t", process, "--net", "ip"]
        measure(*ip, "address", "add", f"{address}/24", "dev", device)
        measure(*ip, "link", "set", device, "mtu", MTU, "up")
        measure(*ip, "link", "set", "lo", "up")
    return [Wire(near, far), Wire(far, near)]


def compare(far_process: int, scratch: Path, training: list[str]) -> None:
    wires = connect(far_process)
    # mpirun calls this as it would ssh: with a host and a command.
    agent = scratch / "enter"
    agent.write_text(f'#!/bin/sh\nshift\nexec nsenter -t {far_process} --net --uts sh -c "$*"\n')
    agent.chmod(0o755)
    apart = ["--host", f"{NEAR},{FAR}", "--mca", "plm_rsh_agent", agent, "--bind-to", "none"]
    train = ["-n", 2, MPI_AMBLE, "train", *training, "--threads", 1, "--quiet", "-o"]
    print(f"| shared memory | {measure(*MPIRUN, *train, scratch / 'together.npy').seconds:.1f} s | | |")
    for milliseconds in (0, 1, 5):
        for wire in wires:
            wire.delay, wire.carried = milliseconds / 1000, 0
        seconds = measure(*MPIRUN, *apart, *train, scratch / "apart.npy").seconds
        same = filecmp.cmp(scratch / "together.npy", scratch / "apart.npy", shallow=False)
        print(
            f"| TCP, {milliseconds} ms each way | {seconds:.1f} s "
            f"| {wires[0].carried / 1e6:.0f} MB from rank 0 | {'the same' if same else 'OTHER'} bytes |",
            flush=True,
        )


def main() -> None:
    if len(sys.argv) < 2 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(__doc__)
    machine = ["unshare", "--net", "--uts", "sh", "-c", "hostname far; echo; read line"]
    with (
        subprocess.Popen(machine, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as far,
        tempfile.TemporaryDirectory() as scratch,
    ):
        assert far.stdout is not None
        far.stdout.readline()
        compare(far.pid, Path(scratch), sys.argv[1:])


if __name__ == "__main__":
    main()
