"""The Whisper models that are known by name, and how each is run."""

GPU_DEFAULT = "large-v3-turbo"
CPU_DEFAULT = "small"  # Outside English, `base` is too often wrong for captions.
CPU_DEFAULT_FOR_ENGLISH = "base.en"
CPU_DEFAULT_FOR_ENGLISH_CLIPS = "small.en"
DETECTOR = "base"  # Of languages on a CPU, and of songs for a model that cannot tell them.

_SIZES = ("tiny", "base", "small", "medium")
OPENAI_MODELS = (*_SIZES, *(f"{size}.en" for size in _SIZES), "large-v2", "large-v3", GPU_DEFAULT)

# After how many encoder layers neighbouring frames are averaged in pairs. Each figure is measured
# (docs/benchmarks.md); a model that is not listed runs at full resolution.
POOL_AFTER = {"tiny": 2, "tiny.en": 2, "base": 3, "base.en": 3, "small": 4, "small.en": 4}
