"""Training speed beside PyTorch, peak memory, and growth with the number of sequences.

Usage: train.py LTLFC TORCH_PYTHON MNIST. The two sides take turns, and each keeps its best round.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS, TORCH_SECONDS, SEQUENCES = 3, 1, 3840
EPOCHS = {"paper": 60, "small": 20, "lenet": 1}  # about a second of work each
SETTINGS = "--recipe plain --threads 2 --batch 64 --sampling all --lengths 1..4".split()


def train(trainer: Path, mnist: str, epochs: int, sequences: int) -> dict[str, float]:
    """The trainer's results, with its peak memory in megabytes."""
    sizes = f"--epochs {epochs} --test-every {epochs} --sequences {sequences} --test-sequences 200"
    command = [str(trainer), "train", "--images", mnist, *SETTINGS, *sizes.split(), "--json"]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        log.seek(0)
        if status != 0:
            sys.exit(log.read())
        return {**json.load(output), "megabytes": usage.ru_maxrss * 1024 / 1e6}


def compare_speeds(trainers: dict[str, Path], torch_python: str, mnist: str) -> None:
    command = [torch_python, str(Path(__file__).with_name("train_in_torch.py")), mnist]
    print("Training G(a -> F b) on MNIST, in images per second: two threads, batch 64")
    print(f"{'net':8}{'ltlfc':>12}{'PyTorch':>12}{'ratio':>8}")
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdin and peer.stdout
        for net, trainer in trainers.items():
            ours = theirs = 0.0
            for _ in range(ROUNDS):
                print(net, TORCH_SECONDS, file=peer.stdin, flush=True)
                answer = peer.stdout.readline() or sys.exit("PyTorch failed")
                theirs = max(theirs, float(answer.split()[0]))
                ours = max(ours, train(trainer, mnist, EPOCHS[net], SEQUENCES)["images_per_second"])
            print(f"{net:8}{ours:12,.0f}{theirs:12,.0f}{ours / theirs:7.1f}x", flush=True)


def report_growth(trainer: Path, mnist: str) -> None:
    print("\nThe paper net, 20 epochs, from start to finish")
    print(f"{'sequences':>10}{'seconds':>10}{'ratio':>8}{'peak MB':>10}")
    runs = {count: train(trainer, mnist, 20, count) for count in (SEQUENCES, 10 * SEQUENCES)}
    for count, run in runs.items():
        ratio = run["seconds"] / runs[SEQUENCES]["seconds"]
        print(f"{count:10,}{run['seconds']:10.2f}{ratio:7.1f}x{run['megabytes']:10.0f}")


def main() -> None:
    ltlfc, torch_python, mnist = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        trainers = {net: Path(folder, net) for net in EPOCHS}
        for net, trainer in trainers.items():
            spec = ["-f", "G(a -> F b)", "--exclusive"]
            subprocess.run([ltlfc, "build", *spec, "--net", net, "-o", trainer], check=True)
        compare_speeds(trainers, torch_python, mnist)
        report_growth(trainers["paper"], mnist)


if __name__ == "__main__":
    main()
