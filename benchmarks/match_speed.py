"""Pyramid NCC matching on one core: against OpenCV, and accuracy and time against depth."""

import json

from common import STONES, WORK, judge, measure, require

require(STONES)
rows = [json.loads(line) for line in measure(WORK / "match_speed", STONES).out.splitlines()]
sizes = [row for row in rows if "side" in row]
depths = [row for row in rows if "levels" in row]

print("One template of a quarter of the picture's side, ms")
for row in sizes:
    print(
        f"{row['side']:6}: {row['ms']:.2f}, at any angle {row['turning_ms']:.2f};"
        f" cv::matchTemplate {row['opencv_ms']:.1f}, plain pyramid {row['pyramid_ms']:.2f}"
    )
print("Twelve templates on 640x384, ms")
for row in rows:
    if "template_side" in row:
        print(f"{row['template_side']:6} pixels, to {row['max_angle']:3} degrees: {row['ms']:.1f}")
print("Turned stones found: whole; a fifth covered; the same within 8 pixels and degrees")
for row in depths:
    shares = "; ".join(f"{count / row['tried']:.1%}" for count in row["found"])
    print(f"{row['levels'] or 'own':>6} levels: {shares} of {row['tried']}, {row['ms']:.2f} ms")

largest = sizes[-1]
over_opencv, over_pyramid = (largest[peer] / largest["ms"] for peer in ("opencv_ms", "pyramid_ms"))
found = depths[0]["found"][0] / depths[0]["tried"]
judge(
    {
        "every timed template is found": all(row["found"] == 1 for row in sizes),
        f"30x cv::matchTemplate: {over_opencv:.0f}x": over_opencv >= 30,
        f"2x a plain pyramid: {over_pyramid:.1f}x": over_pyramid >= 2,
        f"97% of turned stones within 2 pixels and 2 degrees: {found:.1%}": found >= 0.97,
    }
)
