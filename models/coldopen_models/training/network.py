"""BERTSum in torch, for training. `bertsum.graph` runs the same tensors for scoring."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel
from transformers.models.bert.modeling_bert import BertEncoder

from coldopen_models.bertsum.inputs import (
    CONTEXT_FEATURES,
    HEADS,
    MASKED,
    WINDOW_TOKENS,
    TokenWindow,
)
from coldopen_models.bertsum.pretrained import download
from coldopen_models.bertsum.weights import (
    SENTENCE_ATTENTION_HEADS,
    SENTENCE_LAYERS,
    Config,
    Weights,
    read_tokenizer,
)
from coldopen_models.quantisation import quantise, restore

# Dropout costs a third of the time on a CPU, and one pass over the data does not overfit.
_PLAIN: dict[str, Any] = {
    "attn_implementation": "eager",
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}
_FIXED_SHARE = 1 / 3  # Of the encoder's layers, from the bottom.


class BertSum(nn.Module):
    def __init__(self, encoder: str, frozen: bool = False) -> None:
        super().__init__()
        folder = download(encoder)
        self.tokenizer: Tokenizer = read_tokenizer(folder / "tokenizer.json")
        self.bert = BertModel.from_pretrained(folder, **_PLAIN)
        self.bert.pooler = None
        bert, width = self.bert.config, self.bert.config.hidden_size
        self.config = Config(
            encoder=encoder,
            frozen=frozen,
            layers=bert.num_hidden_layers,
            attention_heads=bert.num_attention_heads,
        )
        self.bert.requires_grad_(False)
        if not frozen:
            self.bert.encoder.layer[int(self.config.layers * _FIXED_SHARE) :].requires_grad_(True)
        self.pooled = nn.LayerNorm(width, eps=bert.layer_norm_eps)
        self.context = nn.Linear(CONTEXT_FEATURES, width)
        shape = {
            "hidden_size": width,
            "intermediate_size": 512,
            "num_hidden_layers": SENTENCE_LAYERS,
            "num_attention_heads": SENTENCE_ATTENTION_HEADS,
        }
        layers = BertConfig.from_dict(shape | _PLAIN)
        self.sentences = BertEncoder(layers)  # type: ignore[no-untyped-call]
        self.heads = nn.Linear(width, len(HEADS))
        self._memory: dict[bytes, Tensor] = {}

    @classmethod
    def from_weights(cls, weights: Weights) -> Self:
        network = cls(weights.config.encoder, weights.config.frozen)
        network.config = weights.config
        names = network.state_dict()
        network.load_state_dict({n: torch.from_numpy(restore(weights.tensors, n)) for n in names})
        return network

    def weights(self) -> Weights:
        tensors = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        return Weights(self.config, quantise(tensors), self.tokenizer)

    def forward(self, windows: Sequence[TokenWindow]) -> Tensor:
        """The logits of the windows' sentences, one after another."""
        encoded = self._remembered(windows) if self.config.frozen else self._encode(windows)
        context = pad_sequence([torch.from_numpy(w.context) for w in windows], batch_first=True)
        real = pad_sequence([torch.ones(len(one), dtype=torch.bool) for one in encoded], True)
        vectors = self.pooled(pad_sequence(encoded, batch_first=True)) + self.context(context)
        vectors = self.sentences(vectors, ~real[:, None, None] * MASKED).last_hidden_state
        logits: Tensor = self.heads(vectors[real])
        return logits

    def _remembered(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        """A frozen encoder reads each window once, however many passes follow."""
        new = {key: w for w in windows if (key := w.ids.tobytes()) not in self._memory}
        if new:
            self._memory.update(zip(new, self._encode([*new.values()]), strict=True))
        return [self._memory[window.ids.tobytes()] for window in windows]

    def _encode(self, windows: Sequence[TokenWindow]) -> list[Tensor]:
        """For each window, a vector a sentence."""

        def stacked(field: str, fill: float = 0) -> Tensor:
            """Padded to one width, so that the matrix kernels are tuned for one shape only."""
            arrays = [torch.from_numpy(getattr(window, field)) for window in windows]
            wide = [pad(a, (0, WINDOW_TOKENS - a.shape[-1]), value=fill) for a in arrays]
            return pad_sequence(wide, batch_first=True)

        attention = stacked("attention", MASKED)
        attention = pad(attention, (0, 0, 0, WINDOW_TOKENS - attention.shape[1]))[:, None]
        embeddings = self.bert.embeddings(stacked("ids"), stacked("segments"), stacked("positions"))
        native = torch.cpu._is_avx512_bf16_supported()  # Emulated, bfloat16 is the slower one.
        with torch.autocast("cpu", torch.bfloat16, enabled=native):
            tokens = self.bert.encoder(embeddings, attention.bfloat16()).last_hidden_state
        pooled = stacked("pooling") @ tokens.float()
        return [one[: len(window.context)] for one, window in zip(pooled, windows, strict=True)]
