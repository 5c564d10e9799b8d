"""What every native comparison shares."""

import csv
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).parent
THREADS = 2
ENVIRONMENT = os.environ | {"RAYON_NUM_THREADS": str(THREADS)}
Posts = list[tuple[str, str]]
T = TypeVar("T")


@dataclass
class Comparison:
    """Less is better."""

    work: str
    unit: str
    ours: list[float]
    peer: str
    theirs: list[float]


def in_turns(
    rounds: int, ours: Callable[[], T], theirs: Callable[[], T]
) -> tuple[list[T], list[T]]:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def repeated(posts: Posts, count: int) -> Posts:
    return list(itertools.islice(itertools.cycle(posts), count))


def write_posts(path: Path, posts: Posts) -> str:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *posts])
    return str(path)
