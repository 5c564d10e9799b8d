"""Times PyTorch's 16-bit training step on the models that gpu_check times. See docs/gpu.md."""

import argparse
import sys
import time

import torch
from transformers import (
    AutoModel,
    BertConfig,
    ModernBertConfig,
    PretrainedConfig,
    RobertaConfig,
)

TOKENS = 64
MODELS: dict[str, PretrainedConfig] = {
    "MiniLM": BertConfig(hidden_size=384, intermediate_size=1536, num_hidden_layers=6),
    "roberta-base": RobertaConfig(
        vocab_size=50265, max_position_embeddings=514, type_vocab_size=1
    ),
    "ModernBERT-base": ModernBertConfig(
        attention_dropout=0.1, embedding_dropout=0.1, mlp_dropout=0.1
    ),
}


def step_seconds(
    config: PretrainedConfig, device: str, dtype: torch.dtype, texts: int, steps: int
) -> float:
    """The mean time of forward, backward, clipping and fused AdamW, after as many steps to warm up."""
    with torch.device(device):
        model = AutoModel.from_config(config).train()
        ids = torch.randint(3, config.vocab_size, (texts, TOKENS))
        labels = torch.randint(2, (texts,))
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)
    scaler = torch.amp.GradScaler(device, enabled=dtype == torch.float16)
    for _ in range(2):
        start = time.perf_counter()
        for _ in range(steps):
            with torch.autocast(device, dtype):
                pooled = model(input_ids=ids).last_hidden_state.mean(1)
                loss = torch.nn.functional.cross_entropy(pooled, labels)
            scaler.scale(loss).backward()
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            scaler.step(optimiser)
            scaler.update()
            optimiser.zero_grad()
        torch.get_device_module(device).synchronize()
    return (time.perf_counter() - start) / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="MiniLM and two texts, on the CPU"
    )
    quick = parser.parse_args().quick
    if not quick and not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA device; --quick tries the script on the CPU")
    device, texts, steps = ("cpu", 2, 2) if quick else ("cuda", 32, 30)
    has_bf16 = quick or torch.cuda.is_bf16_supported(including_emulation=False)
    dtype = torch.bfloat16 if has_bf16 else torch.float16
    for name, config in list(MODELS.items())[: 1 if quick else None]:
        seconds = step_seconds(config, device, dtype, texts, steps)
        print(
            f"step time: {name}, {config.num_hidden_layers} layers, {texts} x {TOKENS} tokens: "
            f"{1e3 * seconds:.1f} ms, PyTorch {torch.__version__} in {dtype}"
        )


if __name__ == "__main__":
    main()
