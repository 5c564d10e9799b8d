"""An epoch of `claimsift train` beside one of torch_epoch.py."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

from rounds import (
    ENVIRONMENT,
    HERE,
    THREADS,
    Comparison,
    Posts,
    in_turns,
    repeated,
    write_posts,
)


def epoch(command: list[str], whole: bool) -> tuple[float, float]:
    """Seconds between a program's lines for start and epoch, and its peak MiB."""
    child = subprocess.Popen(
        command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True
    )
    marks, told = [], []
    for line in child.stderr or []:
        told.append(line)
        if " training and " in line or line.startswith("epoch 1:"):
            marks.append(time.perf_counter())
        if len(marks) == 2 and not whole:
            child.kill()
    if len(marks) != 2:
        sys.exit("".join(told))
    peak = os.wait4(child.pid, 0)[2].ru_maxrss
    return marks[1] - marks[0], peak / (2**20 if sys.platform == "darwin" else 2**10)


def has_bf16() -> bool:
    flags = Path("/proc/cpuinfo")
    return flags.exists() and "bf16" in flags.read_text()


def compare(
    program: str, posts: Posts, rounds: int, folder: Path, large: bool
) -> Iterator[Comparison]:
    small = ("sentence-transformers/all-MiniLM-L6-v2", 688)
    encoder, rows = ("FacebookAI/roberta-base", 128) if large else small
    train = write_posts(folder / "train.csv", repeated(posts, rows))
    labels = sorted({label for _, label in posts})
    held = write_posts(
        folder / "held.csv", [(f"a post to check {n}", n) for n in labels]
    )

    def ours() -> tuple[float, float]:
        shutil.rmtree(folder / "run", ignore_errors=True)
        command = [program, "train", "--train", train, "--validation", held]
        command += ["--encoder", encoder, "--benign", labels[0], "--device", "cpu"]
        command += ["--set", "schedule.epochs=1", "--set", "export.max_changed=0.9"]
        return epoch([*command, "--out", str(folder / "run")], whole=not large)

    work = f"an epoch of {rows} posts, {encoder.split('/')[1]}"
    for precision in ["f32", "bf16"] if has_bf16() else ["f32"]:
        script = [sys.executable, str(HERE / "torch_epoch.py")]
        peer = [*script, encoder, train, str(THREADS), precision]
        mine, theirs = in_turns(rounds, ours, partial(epoch, peer, whole=True))
        name = f"PyTorch {version('torch')}, {precision}"
        measures = [(work, "s"), ("its peak memory", "MiB")][: 1 if large else 2]
        for at, (what, unit) in enumerate(measures):
            samples = [[run[at] for run in runs] for runs in (mine, theirs)]
            yield Comparison(what, unit, samples[0], name, samples[1])
