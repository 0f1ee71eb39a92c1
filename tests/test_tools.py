"""The checks on include direction and on type names."""

import shutil
import subprocess
import sys
from pathlib import Path

from conftest import CHECKOUT


def test_it_names_each_forbidden_include(tmp_path: Path) -> None:
    shutil.copy(CHECKOUT / "CMakeLists.txt", tmp_path)
    for name, header in [
        ("core/a.h", '"beltwatch/media/source.h"'),
        ("media/b.h", '"beltwatch/core/box.h"'),
        ("nn/c.h", '"beltwatch/core/box.h"'),
        ("track/d.h", "<libavutil/frame.h>"),
    ]:
        path = tmp_path / "src/beltwatch" / name
        path.parent.mkdir(parents=True)
        path.write_text(f"#include {header}\n")
    command = [sys.executable, CHECKOUT / "tools/check_includes.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert [Path(line.split(":")[0]).name for line in done.stderr.splitlines()] == [
        "a.h",
        "c.h",
        "d.h",
    ]


def test_it_names_a_type_that_two_headers_define(tmp_path: Path) -> None:
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.h").write_text("class Store;\nstruct Verdict {};\nstruct Box {};\n")
    (tmp_path / "src/b.h").write_text("class Store {};\nenum class Verdict : char {};\n")
    command = [sys.executable, CHECKOUT / "tools/check_type_names.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "Verdict is in src/a.h and src/b.h\n")
