"""The peer: Ultralytics YOLO11n with its CPU defaults. Usage: peer_train.py YAML SIZE FOLDER"""

import json
import os
import sys
import time

os.environ["YOLO_OFFLINE"] = "true"  # No downloads and no usage statistics.
os.environ["YOLO_CONFIG_DIR"] = sys.argv[3]
from ultralytics import YOLO

WARM_UP_BATCHES = 3
TIMED_BATCHES = 40
BATCH = 16  # Its default.


def main(data: str, size: int, folder: str) -> None:
    stamps: list[float] = []

    def after_batch(_: object) -> None:
        stamps.append(time.perf_counter())
        if len(stamps) > WARM_UP_BATCHES + TIMED_BATCHES:
            seconds = stamps[-1] - stamps[WARM_UP_BATCHES]
            print("\n" + json.dumps({"pictures_per_s": TIMED_BATCHES * BATCH / seconds}))
            raise SystemExit(0)

    model = YOLO("yolo11n.yaml")
    model.add_callback("on_train_batch_end", after_batch)
    model.train(data=data, imgsz=size, device="cpu", pretrained=False, plots=False, project=folder)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
