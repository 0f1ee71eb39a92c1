"""The template route beside YOLO: the paper's weighted score, and 1080p video on one core."""

import os

import cv2
from common import CHECKOUT, PROGRAM, STONES, WORK, judge, measure
from templates import stones_model, write_subset

WEIGHTS = {640: 0.17, 1280: 0.33, 1920: 0.50}  # Of equation 17, by the pictures' side.
FRAMES = 250


def main() -> None:
    models = {"templates": stones_model(), "YOLO": CHECKOUT / "models/detector.onnx"}
    pictures = sorted(STONES.glob("images/val/*"))[::5]
    cells: dict[str, list[str]] = {name: [] for name in models}
    weighted = dict.fromkeys(models, 0.0)
    for side, weight in WEIGHTS.items():
        data = write_subset(WORK / "enlarged", pictures)
        for path in data.glob("images/val/*"):
            picture = cv2.imread(str(path))
            assert picture is not None
            cv2.imwrite(str(path), cv2.resize(picture, (side, side), interpolation=cv2.INTER_CUBIC))
        for name, model in models.items():
            ap50 = measure(PROGRAM, "eval", data, "--model", model, "--json").last_json()["ap50"]
            # The second run's start-up stands for the first's.
            whole = measure(PROGRAM, "detect", data / "images/val", "--model", model).core_s
            first = measure(PROGRAM, "detect", next(data.glob("images/val/*")), "--model", model)
            seconds = (whole - first.core_s) / (len(pictures) - 1)
            cells[name].append(f"{ap50:.3f}, {1000 * seconds:.1f} ms")
            weighted[name] += weight * ap50 / seconds

    clip = WORK / "val-a.mp4"
    frames = ["-framerate", 25, "-pattern_type", "glob", "-i", STONES / "images/val/a_*.jpg"]
    picture_options = ["-frames:v", FRAMES, "-vf", "scale=1920:1080:out_range=tv,format=yuv420p"]
    codec = ["-c:v", "libx264", "-preset", "superfast", "-b:v", "4M"]
    if not clip.exists():
        measure(os.environ["FFMPEG"], *frames, *picture_options, *codec, clip)
    video_ms = {
        name: 1000 * measure(PROGRAM, "watch", clip, "--model", model).core_s / FRAMES
        for name, model in models.items()
    }

    print("| Route | 640 | 1280 | 1920 | Equation 17 | 1080p `watch`, core-ms a frame |")
    print("|---|---|---|---|---|---|")
    for name in models:
        print(
            f"| {name} | {' | '.join(cells[name])} | {weighted[name]:.0f} | {video_ms[name]:.1f} |"
        )
    judge({"1080p at 25 fps on one core": video_ms["templates"] <= 40})


if __name__ == "__main__":
    main()
