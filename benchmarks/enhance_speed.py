"""Every enhancer's quality on LOL and its speed, and `live` beside MobileIE and on lit belts."""

import json
import shutil

import cv2
import numpy as np
from common import PROGRAM, SHARED, STONES, WORK, judge, measure, require

LOL = SHARED / "data/lol-eval15"
PEER = SHARED / "peers/mobileie-lol.onnx"


def on_lit_belts() -> tuple[float, float]:
    """The points added to the share of grey over 250, and the least change of a frame's mean."""
    out = WORK / "lit"
    shutil.rmtree(out, ignore_errors=True)
    measure(PROGRAM, "enhance", STONES / "images/val", out)
    burnt, lifted = [], []
    for path in sorted(out.iterdir()):
        before, after = (
            np.asarray(cv2.imread(str(folder / path.name), cv2.IMREAD_GRAYSCALE))
            for folder in (STONES / "images/val", out)
        )
        burnt.append((after > 250).mean() - (before > 250).mean())
        lifted.append(after.mean() - before.mean())
    shutil.rmtree(out)
    return 100 * float(np.mean(burnt)), float(min(lifted))


def main() -> None:
    for path in (LOL, PEER, STONES):
        require(path)
    timed = measure(WORK / "enhance_speed", PEER).out.splitlines()
    ms = {(line["method"], line["width"]): line["ms"] for line in map(json.loads, timed)}
    scored = measure(PROGRAM, "eval", LOL, "--method", "all", "--json").out.splitlines()
    scores = {line["method"]: line for line in map(json.loads, scored)}

    print(f"{'':14}{'unaided':>15}{'aided':>15}{'ms':>9}")
    for method, line in scores.items():
        unaided = f"{line['psnr']:.2f} / {line['ssim']:.3f}"
        aided = f"{line['aided_psnr']:.2f} / {line['aided_ssim']:.3f}"
        print(f"{method:14}{unaided:>15}{aided:>15}{ms[method, 600]:9.1f}")
    print(f"{'MobileIE':44}{ms['peer', 600]:9.1f}")
    print(f"live takes {ms['live', 1920]:.0f} ms at 1080p and {ms['live', 3840]:.0f} ms at 4K")
    burnt, least_lift = on_lit_belts()
    print(
        f"on lit belts it adds {burnt:.2f} points over grey 250, and {least_lift:.1f} grey or more"
    )
    pixels = 3840 * 2160 / (600 * 400)
    judge(
        {
            "KinD++ 21.3 dB aided": scores["kind++"]["aided_psnr"] >= 21.3,
            "KinD++ 18.75 dB unaided": scores["kind++"]["psnr"] >= 18.75,
            "live 22 dB unaided": scores["live"]["psnr"] >= 22,
            "live twice as fast as MobileIE": ms["peer", 600] >= 2 * ms["live", 600],
            "live linear in pixels up to 4K": ms["live", 3840] <= 1.2 * pixels * ms["live", 600],
            "live burns out under 2 points": burnt < 2,
            "live does not dim": least_lift >= 0,
        }
    )


if __name__ == "__main__":
    main()
