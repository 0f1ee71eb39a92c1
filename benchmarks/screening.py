"""What the plain and the travel-compensated frame difference keep, on belt-stones' val bursts."""

import json

from common import STONES, WORK, measure
from templates import stones_model

if __name__ == "__main__":
    print("| Least area | Difference | Stones kept | Wrong candidates kept |\n|---|---|---|---|")
    for row in map(
        json.loads, measure(WORK / "screening", STONES, stones_model()).out.splitlines()
    ):
        kept = f"{row['objects_kept']:.1%} of {row['objects']} | {row['wrong_kept']:.1%}"
        print(f"| {row['min_share']:.2%} | {row['difference']} | {kept} |")
