"""Trains on camera a, scores on camera b, then adapts to b with 50 labelled frames."""

from pathlib import Path

from belt_sets import dataset, frames, scores, simulated, train_once
from common import CHECKOUT, STONES, judge, require

FIRST_EPOCHS = 5
ADAPTING_EPOCHS = 200
PLAIN = ["--composite", 0, "--viewpoint", 0, "--degrade", 0]


def main() -> None:
    require(STONES)
    only_a = dataset("a", {"train": frames("train", "a"), "val": frames("val", "a", 100)})
    few_b = dataset("few-b", {"": frames("train", "b", 50)})
    val_b = dataset("val-b", {"val": frames("val", "b")})
    unseen = simulated(200, 2000)

    def row(name: str, model: Path) -> float:
        on_b = scores(model, val_b)
        classes = scores(model, unseen, "--split", "all")["classes"]
        cells = [on_b["ap50"], on_b["ap50_95"], classes["iron"]["ap50"], classes["wood"]["ap50"]]
        print(f"| {name} | {' | '.join(f'{cell:.3f}' for cell in cells)} |", flush=True)
        return float(on_b["ap50"])

    first = [only_a, simulated(600, 1000), "--from", "scratch", "--epochs", FIRST_EPOCHS]
    print("| Model | AP50 on b | AP50-95 on b | Simulated iron AP50 | Simulated wood AP50 |")
    print("|---|---|---|---|---|")
    full = row("Shipped: all frames of a and b", CHECKOUT / "models/detector.onnx")
    start = train_once("a", *first, "--composite", 0.5)
    row("Camera a, with compositing, viewpoints and degrading", start)
    model = train_once("adapted", few_b, "--from", start, "--epochs", ADAPTING_EPOCHS)
    adapted = row("That, then 50 frames of b", model)
    row("Camera a, with none of the three", train_once("a-plain", *first, *PLAIN))
    judge({f"50 frames recover 90% of full training: {adapted / full:.1%}": adapted >= 0.9 * full})


if __name__ == "__main__":
    main()
