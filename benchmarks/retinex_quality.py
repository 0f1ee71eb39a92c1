"""What the Retinex variants and the softmax's temperature are worth on LOL's training pairs.

LOL_PAIRS names their folder, which holds low/ and high/.
"""

import os
from pathlib import Path

from common import SHARED, WORK, measure, require

pairs = Path(os.environ.get("LOL_PAIRS", SHARED / "data/lol-our485"))
require(pairs)
print(measure(WORK / "retinex_quality", pairs).out, end="")
