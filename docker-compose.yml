# Only the API is published, and only on this machine. See docs/operations.md.
name: coldopen

x-coldopen: &coldopen
  build: {context: ., target: cpu}
  init: true
  restart: unless-stopped
  stop_grace_period: 40s # Longer than COLDOPEN_DRAIN_SECONDS.
  # Any other COLDOPEN_* or AWS_* setting goes in .env.
  env_file: [{path: .env, required: false}]
  environment:
    COLDOPEN_REDIS_URL: redis://redis:6379/0
    COLDOPEN_DATABASE_URL: postgresql://coldopen@postgres/coldopen
    PGPASSWORD: ${POSTGRES_PASSWORD:-coldopen} # Outside the address, it may hold any character.
  volumes: [data:/data, cache:/cache]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *coldopen
  command: [worker]
  healthcheck:
    test: [CMD, coldopen, worker, --check]
    interval: 60s
    timeout: 20s
    start_period: 30s

services:
  api:
    <<: *coldopen
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 10s
      start_period: 30s

  worker: *worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build: {context: ., target: gpu}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # A language model as the editor, for the workers alone. See docs/trailers.md.
  llm:
    image: ollama/ollama
    profiles: [llm]
    restart: unless-stopped
    environment:
      OLLAMA_CONTEXT_LENGTH: "32768" # An episode of about 90 minutes in one request.
    volumes: [llm:/root/.ollama]

  redis:
    image: redis:7-alpine
    # It holds nothing that the database cannot put back.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: coldopen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-coldopen}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, coldopen]
      interval: 5s

volumes:
  data:
  cache:
  postgres:
  llm:
