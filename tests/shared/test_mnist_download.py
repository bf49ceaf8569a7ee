def test_make_mnist_checks_and_keeps_the_files(make, shared, tmp_path):
    source = shared / "data/mnist"
    make("mnist", f"MNIST_URL=file://{source}", f"MNIST_DOWNLOAD={tmp_path}/mnist")
    assert sorted(p.name for p in (tmp_path / "mnist").iterdir()) == sorted(
        p.name for p in source.iterdir()
    )
    assert (
        f"--images {tmp_path}/mnist"
        in make("-n", "demo", f"MNIST_DOWNLOAD={tmp_path}/mnist").stdout
    )
