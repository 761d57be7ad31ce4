"""The `COLDOPEN_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from coldopen.errors import ColdopenError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COLDOPEN_", env_ignore_empty=True, frozen=True)

    # Folders
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("coldopen"),
        description="The service's database and files. Default: the user's data folder.",
    )
    cache_dir: Path = Field(
        default_factory=lambda: user_cache_path("coldopen"),
        description="Prepared models, and the command line's transcripts; safe to delete. "
        "Default: the user's cache folder.",
    )
    cache_bytes: int = Field(
        default=2 * 1000**3,
        ge=0,
        description="The most that the command line keeps of episodes' transcripts and analyses. "
        "Those that were used longest ago go first, but none of the last hour.",
    )

    # Speech recognition
    model: str | None = Field(
        default=None, description="The Whisper model, by name or folder. Default: by device."
    )
    clip_model: str | None = Field(
        default=None,
        description="The Whisper model that transcribes the chosen clips again for better "
        "captions, or `off`. Default: `small` on a CPU, and else the model itself.",
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        default="auto",
        description="Where Whisper runs. `auto` takes an NVIDIA GPU if there is one.",
    )
    threads: int | None = Field(
        default=None,
        ge=1,
        description="The cores that one process uses for speech. Default: all that it may use.",
    )

    # Choosing passages
    scorer_dir: Path | None = Field(
        default=None, description="A folder from `coldopen train`, used for the shipped scorer."
    )
    llm_url: str | None = Field(
        default=None,
        description="The base address of an OpenAI-compatible API, such as "
        "`http://localhost:8080/v1`. When set, its model cuts trailers and titles chapters.",
    )
    llm_model: str = Field(default="default", description="The model to ask for at that address.")
    llm_key: SecretStr | None = Field(default=None, description="The bearer token for it.")
    llm_words: int = Field(
        default=20_000,
        ge=200,
        description="The most words of transcript in one request; longer ones go in parts.",
    )
    llm_timeout: float = Field(default=300, gt=0, description="Seconds to wait for each answer.")

    # Stories
    arc_dictionary: Path | None = Field(
        default=None,
        description="Your own dictionary in LIWC's `.dic` format, for the narrative arc. "
        "Default: the open word lists.",
    )

    # The service
    api_key: SecretStr | None = Field(
        default=None, description="The API's key. Default: one is made and kept in the data folder."
    )
    redis_url: SecretStr | None = Field(
        default=None,
        description="Such as `redis://host:6379/0`. When set, `serve` queues jobs to RQ for "
        "`coldopen worker`. Default: `serve` runs them itself.",
    )
    database_url: SecretStr | None = Field(
        default=None,
        description="Such as `postgresql://user:password@host/coldopen`. "
        "Default: SQLite in the data folder.",
    )
    storage_url: str | None = Field(
        default=None,
        description="Such as `s3://bucket/prefix`, with the usual `AWS_*` variables. "
        "Default: the data folder.",
    )
    public_url: str | None = Field(
        default=None,
        description="The base of trailers' public addresses, such as a CDN's. "
        "Default: the address that the request came to.",
    )
    allow_hosts: str = Field(
        default="",
        description="Private hosts that may be fetched or called back, comma-separated, "
        "each as `host` or `host:port`.",
    )
    keep_source_days: float | None = Field(
        default=None,
        ge=0,
        description="Days to keep an episode's audio after its last job; more trailers need it. "
        "Default: until the episode is deleted.",
    )
    max_waiting: int = Field(
        default=10_000,
        ge=1,
        description="The most jobs that one client may have waiting at one priority, "
        "besides its shows' back-fills.",
    )
    min_free_bytes: int = Field(
        default=200 * 1000**2,
        ge=0,
        description="Uploads are refused, and downloads wait, if they would leave less free in "
        "the data folder.",
    )
    fetch_seconds: float = Field(
        default=1800, gt=0, description="The longest that an episode's download may take."
    )
    poll_seconds: float = Field(
        default=900, gt=0, description="The time between two readings of a show's feed."
    )
    lease_seconds: float = Field(
        default=15, gt=0, description="A worker silent for this long loses its job to another."
    )
    stall_seconds: float = Field(
        default=1800, gt=0, description="An engine that makes no progress for this long is killed."
    )
    drain_seconds: float = Field(
        default=25,
        ge=0,
        description="After SIGTERM, the time that the job in hand gets before it is handed back.",
    )
    retry_seconds: float = Field(
        default=5,
        gt=0,
        description="The wait before a job or a webhook is tried again; it triples each time, "
        "except in an outage.",
    )


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"COLDOPEN_{fault['loc'][0]}".upper()
        raise ColdopenError(f"{name} is not valid: {fault['msg']}.") from error
