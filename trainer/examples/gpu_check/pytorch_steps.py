"""Times a training step of a roberta-base-sized model in PyTorch bf16, with no download. See docs/gpu.md."""

import argparse
import statistics
import sys
import time

import torch
from transformers import RobertaConfig, RobertaForSequenceClassification


def step_seconds(
    device: str, layers: int, texts: int, tokens: int, steps: int
) -> float:
    """The median time of forward, backward, clipping and fused AdamW, with f32 master weights."""
    config = RobertaConfig(
        vocab_size=50265,
        max_position_embeddings=514,
        type_vocab_size=1,
        num_hidden_layers=layers,
    )
    with torch.device(device):
        model = RobertaForSequenceClassification(config).train()
        ids = torch.randint(3, config.vocab_size, (texts, tokens))
        labels = torch.randint(2, (texts,))
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)
    seconds = []
    for _ in range(steps):
        start = time.perf_counter()
        with torch.autocast(device, torch.bfloat16):
            loss = model(input_ids=ids, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if device == "cuda":
            torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="one layer and two texts, on the CPU"
    )
    quick = parser.parse_args().quick
    if not quick and not torch.cuda.is_available():
        sys.exit(
            "PyTorch finds no CUDA device; pass --quick to try the script on the CPU"
        )
    device, layers, texts, tokens, steps = (
        ("cpu", 1, 2, 16, 3) if quick else ("cuda", 12, 32, 64, 31)
    )
    seconds = step_seconds(device, layers, texts, tokens, steps)
    print(
        f"PyTorch bf16 on {device}, {layers} layers, {texts} x {tokens} tokens: "
        f"{1e3 * seconds:.1f} ms a step, {texts / seconds:.1f} texts a second"
    )


if __name__ == "__main__":
    main()
