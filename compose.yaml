# Put POSTGRES_PASSWORD, and any settings from docs/settings.md, in a .env file beside this one.
x-forecourt: &forecourt
  build: .
  restart: unless-stopped
  env_file: .env
  stop_grace_period: 35s
  environment:
    DATABASE_URL: postgres://forecourt:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/forecourt
    CELERY_BROKER_URL: redis://redis/0
    # The port is published on loopback alone, so only the host's own proxy can reach it.
    FORECOURT_PROXY: "*"
  volumes:
    - data:/data
  # The web service migrates the database before it answers.
  depends_on:
    web: { condition: service_healthy }

services:
  web:
    <<: *forecourt
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s
  worker:
    <<: *forecourt
    command: celery -A assistant.site worker --queues general --pool threads --concurrency 4
  model-worker:
    <<: *forecourt
    command: celery -A assistant.site worker --queues model --pool threads --concurrency 16
  beat:
    <<: *forecourt
    command: celery -A assistant.site beat
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: forecourt
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, forecourt]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
