FROM python:3.11-slim AS base
ENV PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    COLDOPEN_DATA_DIR=/data \
    COLDOPEN_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
RUN useradd --create-home --uid 10001 coldopen && install -d -o coldopen -m 700 /data /cache
WORKDIR /src
COPY requirements.txt ./
RUN pip install -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY core core
COPY models models
COPY worker worker
COPY app app
RUN pip install --no-deps .
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["coldopen"]
CMD ["serve", "--host", "0.0.0.0"]

FROM base AS gpu
# The extra brings CUDA 12's cuBLAS; the driver comes from the host.
COPY requirements-dev.txt /src/
RUN pip install --constraint /src/requirements-dev.txt "/src[gpu]"
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001

# The last target is the default.
FROM base AS cpu
USER 10001
