"""scikit-image judges the table that imaging/texture_test.cc holds the C++ code to."""

import numpy as np
import pytest
from conftest import CHECKOUT
from skimage.feature import graycomatrix, graycoprops

PROPERTIES = ("energy", "contrast", "correlation", "homogeneity")


def judge(levels: int, dx: int, dy: int, masked: int) -> list[float]:
    y, x = np.mgrid[:40, :50]
    grey = (x * x // 7 + 5 * y + 3 * (x * y % 23)) % 256 * levels // 256
    if masked:  # What is outside the mask gets a level of its own, which is then dropped.
        grey[((x - 22) ** 2 + (y - 19) ** 2 > 300) | (x * y % 11 == 3)] = levels
    counts = graycomatrix(
        grey, [np.hypot(dx, dy)], [np.arctan2(dy, dx)], levels + 1, symmetric=True
    )[:levels, :levels]
    return [graycoprops(counts, name)[0, 0] for name in PROPERTIES]


def test_the_table_is_what_scikit_image_gives() -> None:
    table = np.loadtxt(CHECKOUT / "tests/data/texture.txt")
    assert len(table) == 30
    for row in table:
        assert judge(*map(int, row[:4])) == pytest.approx(row[4:], abs=1e-9)
