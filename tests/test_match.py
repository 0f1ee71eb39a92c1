"""`beltwatch match`, judged by OpenCV."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest
from conftest import Run


@pytest.fixture
def scene(tmp_path: Path) -> Any:
    """Writes scene.png, and patch.png, which is cut from it around (139.5, 104.5)."""
    noise = np.random.default_rng(1).normal(size=(240, 320))
    clouds = 4 * cv2.GaussianBlur(noise, (0, 0), 4) + cv2.GaussianBlur(noise, (0, 0), 1)
    grey = np.clip(128 + 60 * clouds, 0, 255).astype(np.uint8)
    cv2.imwrite(str(tmp_path / "scene.png"), grey)
    cv2.imwrite(str(tmp_path / "patch.png"), grey[80:130, 100:180])
    return grey


def matches(beltwatch: Run, *arguments: object) -> Any:
    (line,) = beltwatch("match", "--json", "--template", "patch.png", *arguments).lines
    return line["matches"]


def test_scores_are_opencvs_and_the_best_comes_first(beltwatch: Run, scene: Any) -> None:
    found = matches(beltwatch, "scene.png", "--min-score", 0.1)
    assert found[0] == {
        "center": [139.5, 104.5],
        "angle_deg": 0,
        "scale": 1,
        "score": 1,
        "box": [100, 80, 180, 130],
        "template": "patch.png",
    }
    scores = [match["score"] for match in found]
    assert len(scores) > 3
    assert scores == sorted(scores, reverse=True)
    exact = cv2.matchTemplate(scene, scene[80:130, 100:180], cv2.TM_CCOEFF_NORMED)
    for match in found:
        x, y = match["center"]
        assert match["score"] == pytest.approx(exact[round(y - 24.5), round(x - 39.5)], abs=1e-3)


@pytest.mark.parametrize(("angle", "scale"), [(-140, 1), (33, 1.3)])
def test_angle_and_scale(
    beltwatch: Run, tmp_path: Path, scene: Any, angle: float, scale: float
) -> None:
    turn = cv2.getRotationMatrix2D((139.5, 104.5), angle, scale)
    cv2.imwrite(str(tmp_path / "turned.jpg"), cv2.warpAffine(scene, turn, (320, 240)) // 2)
    best = matches(beltwatch, "turned.jpg", "--max-angle", 180, "--max-scale", 1.5)[0]
    assert best["center"] == pytest.approx([139.5, 104.5], abs=0.2)
    assert best["angle_deg"] == pytest.approx(angle, abs=0.3)
    assert best["scale"] == pytest.approx(scale, abs=0.01)


def test_a_mask_hides_part_of_the_template(beltwatch: Run, tmp_path: Path, scene: Any) -> None:
    mask = np.ones((50, 80), np.uint8)  # Label tools write 0 and 1.
    mask[:, :30] = 0
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    cv2.imwrite(str(tmp_path / "patch.png"), scene[80:130, 100:180] * mask)
    best = matches(beltwatch, "scene.png", "--mask", "mask.png")[0]
    assert (best["center"], best["score"]) == ([139.5, 104.5], 1)


def test_a_cut_outs_transparency_is_its_mask(beltwatch: Run, tmp_path: Path, scene: Any) -> None:
    opacity = np.zeros((50, 80), np.uint8)
    cv2.circle(opacity, (40, 25), 22, (255,), cv2.FILLED)
    planes = [scene[80:130, 100:180]] * 3 + [cv2.blur(opacity, (3, 3))]
    cv2.imwrite(str(tmp_path / "patch.png"), cv2.merge(planes))
    best = matches(beltwatch, "scene.png")[0]
    assert (best["center"], best["score"]) == ([139.5, 104.5], 1)


def test_several_templates_are_named_and_drawn(beltwatch: Run, tmp_path: Path, scene: Any) -> None:
    cv2.imwrite(str(tmp_path / "other.png"), scene[10:51, 200:261])
    templates = ["--template", "patch.png", "--template", "other.png"]
    out = beltwatch("match", *templates, "scene.png", "--annotate", "seen.png").out
    assert "patch.png 1.000 at (139.50, 104.50)" in out
    assert "other.png 1.000 at (230.00, 30.00)" in out
    seen: Any = cv2.imread(str(tmp_path / "seen.png"))
    assert np.ptp(seen[110, 100]) > 50


@pytest.mark.usefixtures("scene")
def test_a_list_cut_short_says_so(beltwatch: Run) -> None:
    command = ["match", "scene.png", "--template", "patch.png", "--min-score", "0"]
    outcome = beltwatch(*command, "--max-matches", 2)
    assert len(outcome.out.splitlines()) == 2
    assert "stopped at --max-matches 2" in outcome.err


def test_a_flat_picture_has_no_match(beltwatch: Run, tmp_path: Path, scene: Any) -> None:
    cv2.imwrite(str(tmp_path / "flat.png"), np.full_like(scene, 90))
    assert matches(beltwatch, "flat.png", "--max-angle", 180, "--min-score", 0) == []
    assert "no match" in beltwatch("match", "flat.png", "--template", "patch.png").out


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("scene.png --template flat.png", 1, "flat.png: the template is flat"),
        ("patch.png --template scene.png", 1, "scene.png: the template, 320x240, is larger"),
        ("scene.png --template patch.png --mask flat.png", 1, "the mask is 20x20"),
        ("scene.png --template patch.png --levels 7", 1, "too small for 7 levels"),
        ("scene.png --template absent.png", 1, "absent.png"),
        ("scene.png --template patch.png --annotate patch.png", 1, "patch.png"),
        ("scene.png --template patch.png --max-angle nan", 2, "--max-angle"),
        ("scene.png --template patch.png --min-scale 2", 2, "--max-scale"),
    ],
)
@pytest.mark.usefixtures("scene")
def test_refusals(beltwatch: Run, tmp_path: Path, arguments: str, status: int, cause: str) -> None:
    cv2.imwrite(str(tmp_path / "flat.png"), np.full((20, 20), 90, np.uint8))
    outcome = beltwatch("match", *arguments.split(), status=status)
    assert cause in outcome.error
    assert not outcome.out
