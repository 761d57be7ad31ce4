"""BERTSum in torch, with low-rank adapters on its encoder. `bertsum.graph` runs the same."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from coldopen_models.bertsum.inputs import PLACE_FEATURES, Floats, TokenWindow, read_tokenizer
from coldopen_models.bertsum.pretrained import download
from coldopen_models.bertsum.weights import (
    NEIGHBOURS,
    SENTENCE_ATTENTION_HEADS,
    SENTENCE_LAYERS,
    SENTENCE_WIDTH,
    Config,
    Weights,
)

_RARE = -3.0  # Where each head's logit starts: most sentences have no label.
_WINDOWS_AT_ONCE = {"cpu": 2, "cuda": 128}
_PEAK_WINDOWS = 32


class Adapter(nn.Module):
    """LoRA: adds a product with two thin matrices to a frozen layer's."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) * layer.in_features**-0.5)
        layer.add_module("adapter", self)
        layer.register_forward_hook(lambda _, inputs, frozen: frozen + self(*inputs))

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.down.T @ self.up.T


class BertSum(nn.Module):
    """On a GPU where there is one. With `exact`, it computes in float32 throughout."""

    def __init__(self, config: Config, exact: bool = False) -> None:
        super().__init__()
        folder, self.config = download(config.encoder), config
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # Where a processor has bfloat16 it is four times as fast, and where it has not, slower.
        native = self.device == "cuda" or torch.cpu._is_avx512_bf16_supported()
        self._precision = torch.bfloat16 if native and not exact else torch.float32
        self.tokenizer = read_tokenizer(folder / "tokenizer.json")
        transformers.logging.set_verbosity_error()  # It would list the unused pretraining head.
        transformers.logging.disable_progress_bar()
        self.encoder = AutoModel.from_pretrained(folder, add_pooling_layer=False).float()
        self.encoder.requires_grad_(False)
        if self.device == "cpu":  # There the fused kernel makes training a sixth slower.
            self.encoder.set_attn_implementation("eager")
        self._products = {n: m for n, m in self.encoder.named_modules() if isinstance(m, nn.Linear)}
        for product in self._products.values():
            Adapter(product.to(self._precision), config.rank)

        inner, width = self.encoder.config.hidden_size, SENTENCE_WIDTH
        self.segments = nn.Parameter(torch.zeros(2, inner))
        self.project = nn.Sequential(nn.LayerNorm(inner), nn.Linear(inner, width))
        self.place = nn.Linear(PLACE_FEATURES, width)
        self.order = nn.Conv1d(width, width, 2 * NEIGHBOURS + 1, padding="same", groups=width)
        layer = nn.TransformerEncoderLayer(
            width,
            SENTENCE_ATTENTION_HEADS,
            dim_feedforward=2 * width,
            activation="gelu",
            batch_first=True,
            norm_first=True,
        )
        self.sentences = nn.TransformerEncoder(
            layer, SENTENCE_LAYERS, nn.LayerNorm(width), enable_nested_tensor=False
        )
        self.heads = nn.Linear(width, len(config.heads))
        nn.init.constant_(self.heads.bias, _RARE)
        self.to(self.device).eval()

    @classmethod
    def from_weights(cls, weights: Weights, exact: bool = False) -> Self:
        network = cls(weights.config, exact)
        for name, parameter in network.tuned().items():
            parameter.data.copy_(torch.from_numpy(weights.tensors[name]))
        return network

    def tuned(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def weights(self, typical: Sequence[TokenWindow]) -> Weights:
        """The windows show how large the encoder's values get, which quantising must know."""
        peaks: dict[str, Floats] = {}

        def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
            largest = inputs[0].abs().amax((0, 1)).float().cpu().numpy()
            peaks[name] = np.maximum(largest, peaks.get(name, largest))

        hooks = [m.register_forward_pre_hook(partial(note, n)) for n, m in self._products.items()]
        list(self.logits(typical[:_PEAK_WINDOWS]))
        for hook in hooks:
            hook.remove()
        return Weights(self.config, self.tensors(), peaks)

    def tensors(self) -> dict[str, Floats]:
        return {name: p.detach().cpu().numpy() for name, p in self.tuned().items()}

    def padded(self, arrays: Sequence[NDArray[Any]]) -> Tensor:
        shape = np.max([array.shape for array in arrays], axis=0)
        batch = np.zeros((len(arrays), *shape), arrays[0].dtype)
        for place, array in zip(batch, arrays, strict=True):
            place[tuple(map(slice, array.shape))] = array
        return torch.from_numpy(batch).to(self.device)

    def encode(self, windows: Sequence[TokenWindow]) -> Tensor:
        """(windows, sentences, the encoder's width)"""
        words = self.encoder.get_input_embeddings()(self.padded([w.ids for w in windows]))
        odd = self.padded([w.segments for w in windows])[..., None].float()
        real = self.padded([np.ones_like(w.ids) for w in windows])
        with torch.autocast(self.device, torch.bfloat16, enabled=self._precision == torch.bfloat16):
            embedded = words + torch.lerp(self.segments[0], self.segments[1], odd)
            tokens: Tensor = self.encoder(inputs_embeds=embedded, attention_mask=real)[0]
        return self.padded([w.pooling for w in windows]) @ tokens.float()

    def forward(self, windows: Sequence[TokenWindow], encoded: Tensor | None = None) -> Tensor:
        """The logits of the windows' sentences, one after another."""
        real = self.padded([w.lengths for w in windows]) > 0
        x = self.project(self.encode(windows) if encoded is None else encoded)
        x = (x + self.place(self.padded([w.places for w in windows]))) * real[..., None]
        x = self.sentences(x + self.order(x.mT).mT, src_key_padding_mask=~real)
        logits: Tensor = self.heads(x[real])
        return logits

    def logits(self, windows: Sequence[TokenWindow]) -> Iterator[Floats]:
        step = _WINDOWS_AT_ONCE[self.device]
        for batch in (windows[at : at + step] for at in range(0, len(windows), step)):
            with torch.no_grad():
                found = self(batch).cpu().numpy()
            yield from np.split(found, np.cumsum([len(w.lengths) for w in batch[:-1]], dtype=int))
