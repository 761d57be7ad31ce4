"""OpenVINO GenAI as a process of its own, with word times, printed as Coldopen prints them.

Usage: FOLDER/bin/python benchmarks/peer_openvino.py MODEL_FOLDER CACHE_FOLDER CORES AUDIO

It needs an environment of its own, with the model inside:

    python -m venv FOLDER
    FOLDER/bin/pip install openvino-genai optimum-intel av
    FOLDER/bin/optimum-cli export openvino --model openai/whisper-base.en --weight-format fp16 \\
        FOLDER/base.en
"""

import json
import sys

import av
import numpy as np
import openvino_genai


def main(folder: str, cache: str, cores: str, audio: str) -> None:
    resampler = av.AudioResampler("flt", "mono", 16_000)
    with av.open(audio) as file:
        frames = [part for frame in file.decode(audio=0) for part in resampler.resample(frame)]
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    pipeline = openvino_genai.WhisperPipeline(
        folder, "CPU", word_timestamps=True, CACHE_DIR=cache, INFERENCE_NUM_THREADS=int(cores)
    )
    result = pipeline.generate(samples, return_timestamps=True, word_timestamps=True)
    words = [
        {"startTime": word.start_ts, "endTime": word.end_ts, "body": word.word.strip()}
        for word in result.words
    ]
    json.dump({"segments": words}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
