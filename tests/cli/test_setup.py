"""make mnist, and the samples in generated/."""

import gzip

NAMES = [f"{part}-{kind}" for part in ("train", "t10k") for kind in ("images-idx3", "labels-idx1")]


def test_a_download_that_is_not_mnist_is_refused(make, tmp_path):
    for name in NAMES:
        (tmp_path / f"{name}-ubyte.gz").write_bytes(gzip.compress(b"something else"))
    folder = tmp_path / "mnist"
    result = make("mnist", f"MNIST_URL=file://{tmp_path}", f"MNIST_DOWNLOAD={folder}", status=2)
    assert "checksum differs" in result.stderr
    assert not list(tmp_path.glob("mnist*"))


def test_the_samples_are_current(ltlfc, make, root, tmp_path):
    def contents(folder):
        files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".md"]
        return {str(path.relative_to(folder)): path.read_text() for path in files}

    make("generated", f"GENERATED={tmp_path}", f"LTLFC={ltlfc.path}", "--old-file", ltlfc.path)
    assert contents(tmp_path), "nothing was generated"
    assert contents(root / "generated") == contents(tmp_path), "run `make generated`"
