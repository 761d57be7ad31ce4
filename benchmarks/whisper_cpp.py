"""Gives whisper.cpp the same weights as the others, and audio that it can read."""

import json
import re
import struct
import subprocess
import wave
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from safetensors.numpy import load_file

from coldopen.audio.decode import SPEECH_RATE, SpeechAudio

MAGIC = 0x67676D6C
SHAPE = (
    *("vocab_size", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
    *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"),
    "num_mel_bins",
)
# From transformers' names for the weights to OpenAI's, in this order.
RENAMES = {
    r"^model\.": "",
    "layers": "blocks",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    r"encoder\.layer_norm": "encoder.ln_post",
    "layer_norm": "ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_tokens": "token_embedding",
    r"embed_positions\.weight": "positional_embedding",
}


def write_model(checkpoint: Path, programs: Path, target: Path) -> None:
    """A ggml file, quantised to eight bits by whisper.cpp's own tool."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    filters = FeatureExtractor(config["num_mel_bins"]).mel_filters
    vocabulary = json.loads((checkpoint / "vocab.json").read_bytes())
    # The vocabulary spells unprintable bytes with the characters from 256 on.
    hidden = [*range(33), *range(127, 161), 173]
    as_bytes = {256 + index: byte for index, byte in enumerate(hidden)}
    halves = target.with_suffix(".f16")
    with halves.open("wb") as file:
        file.write(struct.pack("14i", MAGIC, *(config[key] for key in SHAPE), 1, *filters.shape))
        file.write(filters.tobytes() + struct.pack("i", len(vocabulary)))
        for token in sorted(vocabulary, key=vocabulary.get):
            spelled = token.translate(as_bytes).encode("latin-1")
            file.write(struct.pack("i", len(spelled)) + spelled)
        for name, tensor in load_file(checkpoint / "model.safetensors").items():
            for pattern, replacement in RENAMES.items():
                name = re.sub(pattern, replacement, name)
            half = tensor.ndim > 1 and "positional" not in name
            shape = (1, len(tensor)) if re.search(r"conv\d.bias", name) else tensor.shape[::-1]
            file.write(struct.pack(f"{3 + len(shape)}i", len(shape), len(name), half, *shape))
            file.write(name.encode() + tensor.astype(np.float16 if half else np.float32).tobytes())
    command = [programs / "whisper-quantize", halves, target, "q8_0"]
    subprocess.run(command, check=True, capture_output=True)


def write_wave(audio: Path, target: Path) -> None:
    with wave.open(str(target), "wb") as file:
        file.setparams((1, 2, SPEECH_RATE, 0, "NONE", ""))
        for block in SpeechAudio(audio):
            file.writeframes((block.clip(-1, 1) * 32767).astype("<i2").tobytes())
