"""Reads a table's rows, and says what share of them something holds for."""

import csv
import statistics
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


def read(path: str) -> list[Row]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def share(facts: Iterable[bool]) -> str:
    listed = list(facts)
    return f"{100 * statistics.mean(listed):.1f}% of {len(listed)}"
