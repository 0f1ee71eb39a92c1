"""The peer: YOLO11n on OpenVINO in a Python loop. Usage: peer_watch.py MODEL VIDEO WIDTH HEIGHT"""

import sys

import cv2
import numpy as np

# Without this package OpenVINO falls back on a stub, and so sends no usage statistics.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

MIN_SCORE = 0.25


def main(model_path: str, video: str, width: int, height: int) -> None:
    cv2.setNumThreads(1)  # Or OpenCV's threads fight OpenVINO's.
    core = openvino.Core()
    model = core.read_model(model_path)
    model.reshape([1, 3, height, width])
    request = core.compile_model(model, "CPU").create_infer_request()
    capture = cv2.VideoCapture(video)
    frames = boxes = 0
    while True:
        more, frame = capture.read()
        if not more:
            break
        blob = cv2.dnn.blobFromImage(frame, 1 / 255, (width, height), swapRB=True)
        rows = request.infer([blob], share_inputs=True, share_outputs=True)[0][0].T
        rows = rows[rows[:, 4] > MIN_SCORE]
        corners = np.hstack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]])
        boxes += len(cv2.dnn.NMSBoxes(corners.tolist(), rows[:, 4].tolist(), MIN_SCORE, 0.6))
        frames += 1
    print(f"{frames} frames analysed, {boxes} boxes", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
