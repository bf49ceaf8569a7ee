"""Training speed beside PyTorch, peak memory, and growth with the number of sequences.

Usage: train.py LTLFC TORCH_PYTHON MNIST [NET...]. The sides take turns, and each keeps its best
round. PyTorch first spends some minutes in torch.compile, which it caches.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS, TORCH_SECONDS, SEQUENCES = 3, 1, 3840
# Epochs and sequences, for about a second of work each.
WORK = {"paper": (80, SEQUENCES), "small": (15, SEQUENCES), "lenet": (1, 1280)}
SETTINGS = "--restarts 1 --threads 2 --batch 64 --sampling all --lengths 1..4".split()


def train(
    trainer: Path, mnist: str, epochs: int, sequences: int, recipe: str = "plain", simd: str = ""
) -> dict[str, float]:
    """The trainer's results, with its peak memory in megabytes."""
    sizes = f"--epochs {epochs} --test-every {epochs} --sequences {sequences} --test-sequences 200"
    command = [str(trainer), "train", "--images", mnist, *SETTINGS, *sizes.split(), "--json"]
    command += ["--recipe", recipe]
    environment = {**os.environ, "LTLFC_SIMD": simd}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=output, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        log.seek(0)
        if status != 0:
            sys.exit(log.read())
        return {**json.load(output), "megabytes": usage.ru_maxrss * 1024 / 1e6}


def peer_speed(peer: subprocess.Popen[str], *job: str) -> float:
    assert peer.stdin and peer.stdout
    print(*job, TORCH_SECONDS, file=peer.stdin, flush=True)
    answer = peer.stdout.readline() or sys.exit("PyTorch failed")
    return float(answer.split()[0])


def compare_speeds(trainers: dict[str, Path], torch_python: str, mnist: str) -> None:
    command = [torch_python, str(Path(__file__).with_name("train_in_torch.py")), mnist]
    print("Training G(a -> F b) on MNIST, in images per second: two threads, batch 64")
    titles = "ltlfc", "on AVX2", "PyTorch", "compiled", "ratio", "to compiled"
    print(f"{'net':8}{'recipe':8}" + "".join(f"{title:>12}" for title in titles))
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        for (net, trainer), recipe in itertools.product(trainers.items(), ("plain", "robust")):
            rounds = []
            for _ in range(ROUNDS):
                theirs = [peer_speed(peer, net, recipe, mode) for mode in ("eager", "compiled")]
                runs = [train(trainer, mnist, *WORK[net], recipe, simd) for simd in ("", "avx2")]
                rounds.append([run["images_per_second"] for run in runs] + theirs)
            best = [max(column) for column in zip(*rounds, strict=True)]
            speeds = "".join(f"{speed:12,.0f}" for speed in best)
            ratios = "".join(f"{best[0] / speed:11.1f}x" for speed in best[2:])
            print(f"{net:8}{recipe:8}{speeds}{ratios}", flush=True)


def report_growth(trainer: Path, mnist: str) -> None:
    print("\nThe paper net, 20 epochs, from start to finish")
    print(f"{'sequences':>10}{'seconds':>10}{'ratio':>8}{'peak MB':>10}")
    runs = {count: train(trainer, mnist, 20, count) for count in (SEQUENCES, 10 * SEQUENCES)}
    for count, run in runs.items():
        ratio = run["seconds"] / runs[SEQUENCES]["seconds"]
        print(f"{count:10,}{run['seconds']:10.2f}{ratio:7.1f}x{run['megabytes']:10.0f}")


def main() -> None:
    ltlfc, torch_python, mnist, *nets = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        trainers = {net: Path(folder, net) for net in nets or WORK}
        for net, trainer in trainers.items():
            spec = ["-f", "G(a -> F b)", "--exclusive"]
            subprocess.run([ltlfc, "build", *spec, "--net", net, "-o", trainer], check=True)
        compare_speeds(trainers, torch_python, mnist)
        if "paper" in trainers:
            report_growth(trainers["paper"], mnist)


if __name__ == "__main__":
    main()
