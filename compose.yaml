# A cluster on one machine. Put the four secrets in .env; docs/cluster.md has the steps.
x-gleanery: &gleanery
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # Other settings, and the templates' GLEANERY_SECRET_ variables.
  env_file: .env
  # For Chromium. A container's default is 64 MB.
  shm_size: 1gb
  environment:
    GLEANERY_DATABASE_URL: postgres://gleanery:${POSTGRES_PASSWORD:?}@postgres/gleanery
    GLEANERY_MEILI_URL: http://meilisearch:7700
    GLEANERY_MEILI_KEY: ${MEILI_MASTER_KEY:?}
    GLEANERY_ADMIN_KEY: ${GLEANERY_ADMIN_KEY:?}
    GLEANERY_READ_KEY: ${GLEANERY_READ_KEY:?}
  depends_on:
    postgres: { condition: service_healthy }
    meilisearch: { condition: service_started }

services:
  server:
    <<: *gleanery
    command: [serve, --no-worker]
    ports: ["127.0.0.1:4000:4000"]

  worker:
    <<: *gleanery
    command: [worker]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    # Enough for the server and 14 workers; docs/cluster.md has the sum.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: gleanery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, gleanery]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]

  meilisearch:
    image: getmeili/meilisearch:v1.5.1
    restart: unless-stopped
    environment:
      MEILI_ENV: production
      MEILI_MASTER_KEY: ${MEILI_MASTER_KEY:?}
      MEILI_NO_ANALYTICS: "true"
    volumes: ["meilisearch:/meili_data"]

volumes:
  postgres:
  meilisearch:
