"""Runs claimsift and its peers in turns on the same texts. See docs/performance.md."""

import argparse
import csv
import json
import random
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import serving
from rounds import HERE, Comparison, Posts

PEER_MODEL = "Xenova/all-MiniLM-L6-v2"
PEER_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"]
# claimsift would drop these, and the peers would pay for their tokens.
DROPPED = re.compile(r"https?://\S+|@\w+|(\s#\w+)+\s*$")
EVERYDAY_FOR_EACH = 9
FEED_IN_BROWSER = 620


def read_posts(path: Path) -> Posts:
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = [(row["text"], row.get("label", "")) for row in csv.DictReader(file)]
    cleaned = [(DROPPED.sub("", DROPPED.sub("", text)), label) for text, label in rows]
    return [(" ".join(text.split()), label) for text, label in cleaned if text.strip()]


def realistic_feed(posts: Posts, everyday: list[Path]) -> Posts:
    """Nine everyday posts to each other one, no two alike. The files come in order."""

    def shuffled(posts: Posts) -> Posts:
        return random.Random(0).sample(posts, len(posts))

    harmless = dict(post for path in everyday for post in shuffled(read_posts(path)))
    others = shuffled([post for post in dict(posts).items() if post[0] not in harmless])
    runs = zip(*[iter(harmless.items())] * EVERYDAY_FOR_EACH)
    return [post for other, run in zip(others, runs) for post in (other, *run)]


def peer_model() -> Path:
    from huggingface_hub import hf_hub_download

    for name in PEER_FILES:
        hf_hub_download(PEER_MODEL, name)
    return Path(hf_hub_download(PEER_MODEL, "onnx/model_quantized.onnx")).parent.parent


def in_browser(part: str, posts: Posts, rounds: int) -> Iterator[Comparison]:
    texts, model = [text for text, _ in posts], str(peer_model())
    job = json.dumps({"part": part, "texts": texts, "rounds": rounds, "model": model})
    command = ["node", str(HERE / "browser.js")]
    output = subprocess.check_output(command, input=job, text=True)
    return (Comparison(**fields) for fields in json.loads(output))


def cell(samples: list[float], unit: str) -> str:
    middle, low, high = statistics.median(samples), min(samples), max(samples)
    return f"{middle:.4g} {unit}" + (f" ({low:.4g} to {high:.4g})" * (low < high))


def row(found: Comparison) -> str:
    ours = cell(found.ours, found.unit)
    if not found.theirs:
        return f"| {found.work} | {ours} | | | |"
    ratio = statistics.median(found.theirs) / statistics.median(found.ours)
    theirs = cell(found.theirs, found.unit)
    return f"| {found.work} | {ours} | {found.peer} | {theirs} | {ratio:.2f} |"


def main() -> None:
    parts = ["browser", "feed", "label", "serve", "train", "train-large"]
    parser = argparse.ArgumentParser("cargo xtask bench", description=__doc__)
    parser.add_argument("--program", required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "--input",
        type=Path,
        default=HERE.parent / "tests/fixtures/toy_train.csv",
        help="a CSV file with the columns text and label",
    )
    parser.add_argument(
        "--everyday",
        type=Path,
        nargs="+",
        default=[],
        help="CSV files of harmless posts with the column text, for the part `feed`",
    )
    parser.add_argument("--only", nargs="+", choices=parts)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.only and "feed" in args.only and not args.everyday:
        parser.error("the part `feed` needs --everyday")
    posts = read_posts(args.input)
    print("| work | claimsift | peer | its figure | peer ÷ claimsift |")
    print("|---|---|---|---|---|", flush=True)
    for part in args.only or [
        part for part in parts if part != "feed" or args.everyday
    ]:
        with tempfile.TemporaryDirectory() as folder:
            native = (args.program, posts, args.rounds, Path(folder))
            # The peers are imported only for their own parts, so `serve` needs none.
            if part == "browser":
                comparisons = in_browser(part, posts, args.rounds)
            elif part == "feed":
                import labelling

                feed = realistic_feed(posts, args.everyday)
                on_feed = (args.program, feed, args.rounds, Path(folder), peer_model())
                comparisons = [
                    *in_browser(part, feed[:FEED_IN_BROWSER], args.rounds),
                    *labelling.compare_on_feed(*on_feed),
                ]
            elif part == "serve":
                comparisons = serving.compare(args.program, posts, args.rounds)
            elif part == "label":
                import labelling

                comparisons = labelling.compare(*native, peer_model())
            else:
                import training

                comparisons = training.compare(*native, large=part == "train-large")
            for comparison in comparisons:
                print(row(comparison), flush=True)


if __name__ == "__main__":
    main()
