#!/usr/bin/env bash
# Checks this machine's GPU, and keeps what it prints in report.txt. With --quick, the CPU stands in for CUDA.
set -uo pipefail
cd "$(dirname "$0")" || exit

case "$*" in
  "") device=cuda ;;
  --quick) device=cpu ;;
  *) echo "Usage: check.sh [--quick]" >&2 && exit 2 ;;
esac
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

# cuBLAS is far too large for the archive. PyTorch's wheels bring it, where no toolkit is installed.
wheels=$(python3 2>/dev/null -c '
import glob, nvidia
print(":".join(folder for root in nvidia.__path__ for folder in glob.glob(root + "/*/lib")))')
libraries=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${wheels:+$wheels:}/usr/local/cuda/lib64

check_kernels() {
  LD_LIBRARY_PATH=$libraries ./gpu_check "$@" | tee "$runs/kernels.log" &&
    { [ $device = cpu ] || ! grep -q "SKIPPED CUDA" "$runs/kernels.log"; }
}

time_pytorch() {
  if python3 -c 'import importlib.util as u; exit(not (u.find_spec("torch") and u.find_spec("transformers")))'; then
    python3 pytorch_steps.py "$@"
  else
    echo "SKIPPED PyTorch: python3 lacks torch or transformers"
  fi | tee "$runs/pytorch.log"
}

# Starts or resumes, in the background, the run of the encoder $1 on the device $2.
start_training() {
  : >"$runs/train.log"
  LD_LIBRARY_PATH=$libraries ./claimsift train --train toy_train.csv --recipe tiny.toml --encoder "./$1" \
    --set schedule.epochs=60 --out "$runs/$1" --device "$2" --resume &>>"$runs/train.log" &
}

# Succeeds if the log has $1, and the run kept the fused kernels.
show_training() {
  grep -v '^epoch' "$runs/train.log"
  grep -q "$1" "$runs/train.log" && ! grep -q "candle's slower operations" "$runs/train.log"
}

train_until_interrupted() {
  start_training "$@"
  while kill -0 $! 2>/dev/null && ! grep -q '^epoch' "$runs/train.log"; do sleep 0.01; done
  kill -INT $!
  wait $!
  show_training "interrupted after step"
}

# The checkpoint moves from the card to the CPU and back.
check_training() {
  train_until_interrupted "$1" $device && train_until_interrupted "$1" cpu || return
  start_training "$1" $device
  wait $!
  local status=$?
  show_training '^epoch 60' && [ $status = 0 ] || return
  local -x LD_LIBRARY_PATH=$libraries
  ./claimsift export "$runs/$1" --device $device --output "$runs/$1.claimsift" &&
    ./claimsift eval --model "$runs/$1.claimsift" --input toy_train.csv
}

check_all() {
  local failed=()
  part() {
    printf '\n== %s\n' "$*"
    "$@" || failed+=("$*")
  }
  nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv,noheader
  part check_kernels "$@"
  part time_pytorch "$@"
  part check_training bert
  part check_training modernbert
  printf '\n== Summary\n'
  grep -hE '^(step time|SKIPPED)' "$runs/kernels.log" "$runs/pytorch.log" | sort
  [ ${#failed[@]} = 0 ] && echo "Every check that ran has passed." && return
  printf 'FAILED: %s\n' "${failed[@]}"
  return 1
}

check_all "$@" 2>&1 | tee report.txt
