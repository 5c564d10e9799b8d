"""`claimsift serve` beside the library and `label`, and under overload. See docs/server.md."""

import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from load import Client, Exchange, Server, serving
from rounds import ENVIRONMENT, Comparison, Posts, in_turns, repeated

ROWS = 4000
SINGLE_TWEETS = 500
CLIENTS = 32
OVERLOAD = 10
OVERLOAD_S = 20
# With one post in each, sending the overload would take the client most of a core.
OVERLOAD_POSTS = 10


def run_label(program: str, rows: list[bytes]) -> tuple[float, list[bytes]]:
    command = [program, "label", "--no-shortcut", "-i", "-", "-f", "jsonl"]
    start = time.perf_counter()
    output = subprocess.check_output(command, input=b"\n".join(rows), env=ENVIRONMENT)
    return time.perf_counter() - start, output.splitlines()


def exchanges(rows: list[bytes], results: list[bytes], size: int) -> list[Exchange]:
    def exchange(at: int) -> Exchange:
        body = b'{"posts":[%s]}' % b",".join(rows[at : at + size])
        head = b"POST /v1/label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n"
        expected = b'{"results":[%s]}\n' % b",".join(results[at : at + size])
        return Exchange(head % len(body) + b"\r\n" + body, expected)

    return [exchange(at) for at in range(0, len(rows), size)]


def seconds_for(client: Client, work: list[Exchange], at_once: int = 1) -> float:
    right, start = client.counts["right"], time.perf_counter()
    for exchange in work:
        client.wait_until_fewer_than(at_once)
        client.send(exchange)
    client.wait_until_fewer_than(1)
    if client.counts["right"] != right + len(work):
        raise RuntimeError(f"not every answer was the command's: {client.counts}")
    return time.perf_counter() - start


def one_tweet(program: str, texts: list[str], singles: list[Exchange]) -> list[float]:
    """The median milliseconds of the server and of the library, which take turns."""
    example = Path(program).parent / "examples/label_time"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        serving(program) as server,
        subprocess.Popen([example], env=ENVIRONMENT, **pipes) as library,
    ):
        client, ours, theirs = Client(server), [], []
        for text, exchange in zip(texts[:SINGLE_TWEETS], singles, strict=False):
            ours.append(seconds_for(client, [exchange]))
            print(json.dumps(text), file=library.stdin, flush=True)
            theirs.append(float(library.stdout.readline()))
    return [1000 * statistics.median(seconds) for seconds in (ours, theirs)]


def overload(
    server: Server, work: list[Exchange], per_second: float, singles: list[Exchange]
) -> dict[tuple[str, str], float]:
    """Sends at a fixed rate, whether or not answers come."""
    client, memory, start = Client(server), [], time.perf_counter()
    for sent, exchange in enumerate(itertools.cycle(work)):
        while (early := sent / per_second - (time.perf_counter() - start)) > 0:
            client.receive(early)
        elapsed = time.perf_counter() - start
        if elapsed >= OVERLOAD_S:
            break
        if elapsed >= len(memory):
            memory.append(server.resident_mib())
        client.send(exchange)
        client.receive(0)
    first_after = seconds_for(Client(server), singles[:1])
    client.wait_until_fewer_than(1)
    served = client.counts["right"]
    backlog = time.perf_counter() - start - elapsed
    faults = client.counts["wrong"] + client.counts["lost"]
    after = statistics.median(seconds_for(client, [one]) for one in singles)
    half = len(memory) // 2
    return {
        ("offered", "posts/s"): sent * OVERLOAD_POSTS / elapsed,
        ("served", "posts/s"): served * OVERLOAD_POSTS / (elapsed + backlog),
        ("wrong or lost", "answers"): faults,
        ("peak memory in the first half", "MiB"): max(memory[:half]),
        ("peak memory in the second half", "MiB"): max(memory[half:]),
        ("one tweet sent as it ends", "ms"): 1000 * first_after,
        ("from its end to the last accepted answer", "s"): backlog,
        ("one tweet right after that", "ms"): 1000 * after,
    }


def compare(program: str, posts: Posts, rounds: int) -> Iterator[Comparison]:
    texts = [text for text, _ in repeated(posts, ROWS)]
    rows = [json.dumps({"id": at, "text": t}).encode() for at, t in enumerate(texts)]
    _, results = run_label(program, rows)
    singles = exchanges(rows, results, 1)

    pairs = [one_tweet(program, texts, singles) for _ in range(rounds)]
    ours, theirs = map(list, zip(*pairs, strict=True))
    yield Comparison("`serve`, one tweet", "ms", ours, "the library", theirs)

    def many_clients() -> float:
        with serving(program) as server:
            return seconds_for(Client(server), singles, CLIENTS)

    def label_without_start() -> float:
        return run_label(program, rows)[0] - run_label(program, rows[:1])[0]

    ours, theirs = in_turns(rounds, many_clients, label_without_start)
    work = f"`serve`, {ROWS:,} tweets from {CLIENTS} clients"
    yield Comparison(work, "s", ours, "`label`, less its start", theirs)

    per_second = OVERLOAD * ROWS / statistics.median(ours) / OVERLOAD_POSTS
    batches, runs = exchanges(rows, results, OVERLOAD_POSTS), []
    for _ in range(rounds):
        with serving(program) as server:
            runs.append(overload(server, batches, per_second, singles[:SINGLE_TWEETS]))
    for name, unit in runs[0]:
        figures = [run[name, unit] for run in runs]
        yield Comparison(f"`serve`, tenfold overload: {name}", unit, figures, "", [])
