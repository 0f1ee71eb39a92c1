"""The template route's classifier: its features, its grey wolves, its accuracy and its speed."""

import json
from statistics import mean, stdev
from typing import Any

import numpy as np
from common import SHARED, WORK, judge, measure, require

MATERIALS = SHARED / "data/belt-materials"


def run(*arguments: object) -> list[Any]:
    return [json.loads(line) for line in measure(WORK / "classifier", *arguments).out.splitlines()]


def main() -> None:
    require(MATERIALS)
    print("| Groups, up to | Features | Cross-validated on train | val |\n|---|---|---|---|")
    for row in run("features", MATERIALS):
        scores = f"{row['cross_validated']:.1%} | {row['val']:.1%}"
        print(f"| {row['last_group']} | {row['features']} | {scores} |")

    *runs, timing = run("wolves", MATERIALS)
    print("\n| Wolves | Search, s | Start, train | Start, val | Finished, val |")
    print("|---|---|---|---|---|")
    for wolves in dict.fromkeys(one["wolves"] for one in runs):
        own = [one for one in runs if one["wolves"] == wolves]
        cells = [
            f"{mean(one[key] for one in own):.1%} ± {100 * stdev(one[key] for one in own):.1f}"
            for key in ("start_train", "start_val", "val")
        ]
        print(f"| {wolves} | {mean(one['search_s'] for one in own):.2f} | {' | '.join(cells)} |")
    materials = mean(one["val"] for one in runs if one["wolves"] == "improved")
    search_s = max(one["search_s"] for one in runs)

    scenes = np.array([scene["confusion"] for scene in run("simulated")])
    confusion = scenes.sum(axis=0)
    simulated = confusion.trace() / confusion.sum()
    print(f"\nSimulated stone, iron, wood and coal, by true class and answer:\n{confusion}")
    print("By scene:", ", ".join(f"{scene.trace() / scene.sum():.1%}" for scene in scenes))
    judge(
        {
            f"belt-materials at least 80% ({materials:.1%})": materials >= 0.8,
            f"simulated at least 98% ({simulated:.1%} of {confusion.sum()})": simulated >= 0.98,
            f"under 1 ms an object ({timing['ms_an_object']:.2f})": timing["ms_an_object"] < 1,
            f"every wolf search under 2 s ({search_s:.2f})": search_s < 2,
        }
    )


if __name__ == "__main__":
    main()
