"""The language-model selector against a real llama.cpp server."""

import json
import os
from pathlib import Path

import gguf
import pytest
import requests
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from coldopen import chat
from coldopen.options import Options
from coldopen.settings import Settings
from coldopen_models.llm import editor
from episodes import analysis
from service.servers import MissingServer, Server, free_port, listening, program


def convert(repository, path):
    """Writes a Llama model from the hub in llama.cpp's format."""
    folder = Path(snapshot_download(repository, allow_patterns=["*.json", "*.txt", "model.*"]))
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    file = gguf.GGUFWriter(path, "llama")
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_block_count(config["num_hidden_layers"])
    file.add_head_count(heads["q_proj"])
    file.add_head_count_kv(heads["k_proj"])
    file.add_rope_freq_base(config["rope_theta"])
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = json.loads((folder / "vocab.json").read_bytes())
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    file.add_token_list(tokens)
    file.add_token_types([kinds.CONTROL if t.startswith("<|") else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(file)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs rotary dimensions otherwise.
            tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType["Q8_0" if tensor.ndim == 2 else "F32"]
        values = gguf.quantize(tensor.float().numpy(), kind)
        file.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values, raw_dtype=kind)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


@pytest.fixture
def llama(tmp_path):
    try:
        command = program("llama-server")
    except MissingServer as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    convert("HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path / "model.gguf")
    server, port = Server(), free_port()
    address = f"http://127.0.0.1:{port}"
    options = ["--port", port, "--ctx-size", 1280, "--parallel", 1, "--temp", 0, "--api-key", "key"]
    server.launch(
        [command, "--model", tmp_path / "model.gguf", "--threads", 1, *options],
        lambda: listening(port) and requests.get(f"{address}/health", timeout=10).ok,
    )
    yield f"{address}/v1"
    server.stop()


def test_a_transcript_longer_than_the_context_is_answered_in_parts(llama, sample, monkeypatch):
    script = sample.with_name("script.txt").read_text("utf-8").splitlines()
    sentences = [text for line in script for text in line.partition(": ")[2].split(". ")]
    episode = analysis([(text, {}) for text in sentences])
    rows, refused = range(len(episode.sentences)), []

    def ask(*request, real=chat.ask):
        refused.append(True)
        answer = real(*request)
        refused[-1] = False
        return answer

    monkeypatch.setattr(chat, "ask", ask)
    monkeypatch.setattr("coldopen_models.llm.prompt.MAX_CLIPS", 2)  # A tiny model goes on and on.
    monkeypatch.setattr("coldopen_models.llm.prompt.MAX_SPARES", 1)
    cut = editor.cut(episode.sentences, rows, Options(), Settings(llm_url=llama, llm_key="key"))
    assert refused[0] and refused.count(False) >= 2
    assert all(0 <= p.sentences[0] < p.sentences[1] <= len(rows) for p in cut.clips + cut.spares)
