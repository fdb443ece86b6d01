# Neo4j, Redis, workers and the API. docs/server.md says how to set the three secrets and start it.
name: conceptatlas

x-conceptatlas: &conceptatlas
  image: conceptatlas:local
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  environment: &environment
    CONCEPTATLAS_GRAPH: bolt://neo4j:7687
    CONCEPTATLAS_BROKER: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD}@redis:6379/0
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
  volumes:
    - atlas:/atlas
    - models:/home/atlas/.cache
  depends_on:
    neo4j: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_memory_transaction_max: 512m
      NEO4J_db_transaction_monitor_check_interval: 250ms
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: ["CMD-SHELL", 'NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell -u neo4j "RETURN 1"']
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 90s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Nothing is saved: the atlas folder holds the results, and a lost task is sent again.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?set REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 10s
      timeout: 5s
      retries: 5

  worker:
    <<: *conceptatlas
    restart: unless-stopped
    command: ["worker"]
    deploy:
      replicas: 2
    healthcheck:
      test: ["CMD", "conceptatlas", "worker", "--check"]
      interval: 30s
      timeout: 15s
      retries: 3
      start_period: 30s

  api:
    <<: *conceptatlas
    restart: unless-stopped
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    environment:
      <<: *environment
      CONCEPTATLAS_TOKEN: ${CONCEPTATLAS_TOKEN:?set CONCEPTATLAS_TOKEN}
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/health')"]
      interval: 15s
      timeout: 5s
      retries: 3
      start_period: 30s

  # For single commands: docker compose run --rm cli demo
  cli:
    <<: *conceptatlas
    profiles: [cli]

volumes:
  atlas:
  models:
  neo4j:
