"""A real Slurm cluster of two nodes, in a temporary folder and on 127.0.0.1 alone."""

import contextlib
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PATH = os.environ["PATH"] + ":/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch")
NODES = ("left", "right")

CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/prolog
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=3
NodeName=left NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1 RealMemory=8000
NodeName=right NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1 RealMemory=8000
PartitionName=main Nodes=left,right Default=YES
PartitionName=other Nodes=left,right
"""


def why_not():
    """Why a cluster cannot be started here, or None."""
    missing = [name for name in PROGRAMS if not shutil.which(name, path=PATH)]
    if missing:
        return f"no {', '.join(missing)}; './dev install ci' installs them"
    return "slurmd needs root" if os.geteuid() else None


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return found


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.gate = folder / "gate"  # while this exists, jobs start but make no progress
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_"))
        } | {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": PATH}

    def __call__(self, *command):
        return subprocess.check_output(command, env=self.env, text=True)

    def jobs(self, fields="%i", states="all"):
        """One line for each job, in order of submission."""
        options = ["--noheader", "--array", f"--states={states}", f"--format=%F %K {fields}"]
        rows = [line.split(" ", 2) for line in self("squeue", *options).splitlines()]
        return [row[2] for row in sorted(rows, key=lambda row: (int(row[0]), row[1]))]

    def live(self):
        return self.jobs(states="pending,running,completing")

    def empty(self):
        self("scancel", f"--user={getpass.getuser()}")
        self.gate.unlink(missing_ok=True)
        wait_for(lambda: not self.live())

    @contextlib.contextmanager
    def daemon(self, name, *command):
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        try:
            yield
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@contextlib.contextmanager
def running_cluster():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        folder.chmod(0o755)  # munged insists that all can reach its socket
        cluster = Cluster(folder)
        host, user = socket.gethostname().split(".")[0], getpass.getuser()
        (folder / "slurm.conf").write_text(
            CONFIG.format(host=host, user=user, folder=folder, ports=free_ports(3))
        )
        (folder / "prolog").write_text(
            f"#!/bin/sh\nwhile [ -e {shlex.quote(str(cluster.gate))} ]; do sleep 0.2; done\n"
        )
        (folder / "prolog").chmod(0o755)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        stack.enter_context(
            cluster.daemon("munged", "munged", "-F", f"--socket={folder}/munge.socket", *files)
        )
        wait_for((folder / "munge.socket").exists, 30)
        stack.enter_context(cluster.daemon("slurmctld", "slurmctld", "-D"))
        for node in NODES:
            stack.enter_context(cluster.daemon(node, "slurmd", "-D", "-N", node))
        wait_for(lambda: cluster("sinfo", "-hN", "-pmain", "-o%t").split() == ["idle", "idle"], 60)
        stack.callback(cluster.empty)
        yield cluster
