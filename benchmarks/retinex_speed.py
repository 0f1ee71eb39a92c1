"""adaptive-msr on one core, against the same formula on OpenCV's blurs."""

import json

from common import STONES, WORK, judge, measure, require

require(STONES)
picture = min(STONES.rglob("a_*.jpg"))
rows = [json.loads(line) for line in measure(WORK / "retinex_speed", picture).out.splitlines()]
for row in rows:
    print(
        f"{row['size']:>9}: {row['ms']:.2f} ms, {row['db']:.1f} dB from exact;"
        f" GaussianBlur {row['exact_ms']:.0f} ms, shrunken {row['shrunken_ms']:.1f} ms"
    )
    print(" " * 11 + ", ".join(f"{name}: {ms:.2f}" for name, ms in row["others"].items()))

largest = rows[-1]
over_exact, over_shrunken = (largest[peer] / largest["ms"] for peer in ("exact_ms", "shrunken_ms"))
judge(
    {
        f"300x the formula on cv::GaussianBlur: {over_exact:.0f}x": over_exact >= 300,
        f"2x the formula on a shrunken picture: {over_shrunken:.1f}x": over_shrunken >= 2,
        "within 40 dB of the exact result": all(row["db"] >= 40 for row in rows),
    }
)
