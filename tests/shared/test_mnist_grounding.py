def test_digits_are_grounded_from_sequence_labels_alone(built, shared):
    trainer = built("-f", "G(a -> F b)", "--exclusive")
    result = trainer.json("train", "--images", shared / "data/mnist")
    assert result["sequence_accuracy"] >= 0.99 and result["image_accuracy"] >= 0.99
    assert result["test_images"] == 980 + 1135  # every zero and one of MNIST's test set
