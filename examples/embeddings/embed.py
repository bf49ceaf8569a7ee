"""Turns folders of frames into arrays of embeddings with a pretrained model, for a trainer.

For each TABLE.csv, whose `recording` column names the folders, it writes FOLDER.npy beside each
folder, and TABLE-embedded.csv, which names those instead. It needs timm, which downloads the model.
"""

import argparse
import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image, ImageOps

BATCH = 64


def natural_order(path: Path) -> list[Any]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.name))]


def embed(model: Any, prepare: Any, folder: Path) -> np.ndarray:
    """[steps, features]."""
    paths = sorted(folder.iterdir(), key=natural_order)
    features = []
    for start in range(0, len(paths), BATCH):
        frames = [
            ImageOps.exif_transpose(Image.open(path)) for path in paths[start : start + BATCH]
        ]
        features.append(model(torch.stack([prepare(frame.convert("RGB")) for frame in frames])))
    return torch.cat(features).numpy()


def embed_table(model: Any, prepare: Any, table: Path) -> None:
    with table.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with table.with_stem(f"{table.stem}-embedded").open("x", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for row in rows:
            array = row["recording"].rstrip("/") + ".npy"
            with (table.parent / array).open("xb") as saved:
                np.save(saved, embed(model, prepare, table.parent / row["recording"]))
            writer.writerow({**row, "recording": array})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--model", default="hf-hub:timm/resnet18.a1_in1k", help="any of timm's")
    parser.add_argument("--side", type=int, help="scale frames to this (default: the model's size)")
    options = parser.parse_args()
    model = timm.create_model(options.model, pretrained=True, num_classes=0).eval()
    settings = timm.data.resolve_model_data_config(model)
    if options.side:
        settings.update(input_size=(3, options.side, options.side), crop_pct=1.0)
    with torch.inference_mode():
        for table in options.tables:
            embed_table(model, timm.data.create_transform(**settings), table)


if __name__ == "__main__":
    main()
