"""`claimsift label` beside onnxruntime."""

import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from rounds import (
    ENVIRONMENT,
    THREADS,
    Comparison,
    Posts,
    repeated,
    write_posts,
)
from tokenizers import Tokenizer

ROWS = 4000
TRIAL_ROWS = 300


def peer(model: Path, callers: int, batch: int) -> Callable[[list[str]], float]:
    """Times tokenising, sorting and encoding, but not loading."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS // callers
    session = onnxruntime.InferenceSession(model / "onnx/model_quantized.onnx", options)
    tokeniser = Tokenizer.from_file(str(model / "tokenizer.json"))
    tokeniser.no_padding()

    def encode(rows: list[list[int]]) -> np.ndarray:
        ids = np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows])
        mask = (ids > 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return np.einsum("bt,btw->bw", mask, session.run(None, inputs)[0])

    def seconds(texts: list[str]) -> float:
        start = time.perf_counter()
        rows = sorted((found.ids for found in tokeniser.encode_batch(texts)), key=len)
        batches = [rows[at : at + batch] for at in range(0, len(rows), batch)]
        with ThreadPoolExecutor(callers) as pool:
            list(pool.map(encode, batches))
        return time.perf_counter() - start

    return seconds


def race(
    works: dict[str, list[str]],
    program: str,
    posts: Posts,
    rounds: int,
    folder: Path,
    model: Path,
) -> Iterator[Comparison]:
    """`works` has the command's options for each row. The peer runs once a round."""
    texts, path = [text for text, _ in posts], write_posts(folder / "posts.csv", posts)
    settings = [(callers, batch) for callers in (1, THREADS) for batch in (1, 4, 16)]
    callers, batch = min(settings, key=lambda s: peer(model, *s)(texts[:TRIAL_ROWS]))
    best = peer(model, callers, batch)

    def ours(options: list[str]) -> float:
        start = time.perf_counter()
        command = [program, "label", "--input", path, "--format", "jsonl"]
        command += ["--claims", "none", *options]
        subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=True)
        return time.perf_counter() - start

    turns = [[*map(ours, works.values()), best(texts)] for _ in range(rounds)]
    *mine, theirs = map(list, zip(*turns))
    name = (
        f"onnxruntime {onnxruntime.__version__}, batches of {batch}, {callers} at once"
    )
    for work, seconds in zip(works, mine):
        yield Comparison(work, "s", seconds, name, theirs)


def compare(
    program: str, posts: Posts, rounds: int, folder: Path, model: Path
) -> Iterator[Comparison]:
    works = {f"`label`, {ROWS:,} rows": ["--no-shortcut"]}
    return race(works, program, repeated(posts, ROWS), rounds, folder, model)


def compare_on_feed(
    program: str, feed: Posts, rounds: int, folder: Path, model: Path
) -> Iterator[Comparison]:
    work = f"`label`, {len(feed[:ROWS]):,} rows of the feed, shortcut"
    works = {f"{work} on": [], f"{work} off": ["--no-shortcut"]}
    return race(works, program, feed[:ROWS], rounds, folder, model)
