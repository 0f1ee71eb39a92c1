"""Fine-tunes the shipped model behind each enhancer alike, and scores it in the dark."""

import sys

from belt_sets import dataset, frames, other_mine, other_mine_text, scores, simulated, train_once
from common import STONES, require

METHODS = ["none", "adaptive-msr", "live", "kind++"]
EPOCHS = 45


def main() -> None:
    require(STONES)
    # The sets are small because KinD++ takes a second for each view.
    real = dataset("few", {"train": frames("train", most=24), "val": frames("val", most=4)})
    data = [real, simulated(10, 1000)]
    dark = dataset("dark-part", {"val": frames("val", most=100)}, light=1 / 32)
    print("| Enhancer | Darkened AP50 | Darkened AP50-95 | other-mine |")
    print("|---|---|---|---|")
    for method in sys.argv[1:] or METHODS:
        options = ["--enhance", method, "--epochs", EPOCHS, "--learning-rate", 0.0005]
        model = train_once(f"behind-{method}", *data, *options)
        found = scores(model, dark)
        mine = other_mine_text(other_mine(model))
        print(f"| {method} | {found['ap50']:.3f} | {found['ap50_95']:.3f} | {mine} |", flush=True)


if __name__ == "__main__":
    main()
