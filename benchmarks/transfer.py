"""Scores a model, by default the shipped one, on another mine, in the dark and on plain frames."""

import sys
from pathlib import Path

from belt_sets import dataset, detect, frames, other_mine, other_mine_text, scores
from common import CHECKOUT, STONES, judge, require


def main() -> None:
    require(STONES)
    model = Path(sys.argv[1]) if len(sys.argv) > 1 else CHECKOUT / "models/detector.onnx"
    mine = other_mine(model)
    print(f"other-mine: {other_mine_text(mine)}")
    print(f"  without corners: {other_mine_text(other_mine(model, corners=False))}")
    plain = scores(model, STONES)["ap50"]
    dark = scores(model, dataset("dark", {"val": frames("val")}, light=1 / 32))["ap50"]
    print(f"val: AP50 {plain:.3f}, and {dark:.3f} with 1/32 of the light")
    lines = detect(model, STONES / "images/val")
    wrong = sum(any(one["class"] != "stone" for one in line["objects"]) for line in lines)
    print(f"iron or wood in {wrong} of its {len(lines)} frames")
    judge(
        {
            "other-mine: 3 of 4 rods": mine["iron"] >= 3,
            "other-mine: 4 of 5 lumps": mine["stone"] >= 4,
            "other-mine: at most one scar": mine["scar"] <= 1,
            "val: AP50 0.95": plain >= 0.95,
            "darkened val: AP50 0.92": dark >= 0.92,
            "val: iron or wood in at most 1% of frames": wrong <= 0.01 * len(lines),
        }
    )


if __name__ == "__main__":
    main()
