"""Checks that no two headers define one type name.

All is in one namespace, and the linker would silently give one type the other's functions.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
DEFINITION = re.compile(r"^(?:struct|class|enum class|enum|using) (\w+) (?:[:{=]|final)", re.M)


def problems(checkout: Path) -> list[str]:
    headers = defaultdict(list)
    for path in sorted((checkout / "src").rglob("*.h")):
        for name in set(DEFINITION.findall(path.read_text())):
            headers[name].append(str(path.relative_to(checkout)))
    return [f"{name} is in {' and '.join(paths)}" for name, paths in headers.items() if paths[1:]]


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else CHECKOUT)) or 0)
