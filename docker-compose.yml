# docker compose up --build          Redis, two game servers and a proxy, at http://localhost:2567
# docker compose run --rm loadtest   the load test, through the proxy
name: gridmarch

x-game: &game
  build: .
  init: true
  restart: unless-stopped
  # Longer than GRIDMARCH_DRAIN_SECONDS, so that the server ends by itself.
  stop_grace_period: 25s
  depends_on:
    redis:
      condition: service_healthy

x-game-environment: &game-environment
  GRIDMARCH_REDIS: redis://redis:6379
  GRIDMARCH_DRAIN_SECONDS: "10"
  # Turns saves on. With Redis they live there, so either server can take over the other's rooms.
  GRIDMARCH_DATA_DIR: /data

services:
  redis:
    image: redis:7-alpine
    user: redis
    # A crash of Redis loses at most a second of saves.
    command: ["redis-server", "--save", "", "--appendonly", "yes"]
    volumes:
      - saves:/data
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
      timeout: 2s

  # The Dockerfile gives the game servers their user and health check.
  game-1:
    <<: *game
    environment:
      <<: *game-environment
      GRIDMARCH_PUBLIC_ADDRESS: /game-1

  game-2:
    <<: *game
    environment:
      <<: *game-environment
      GRIDMARCH_PUBLIC_ADDRESS: /game-2

  proxy:
    image: nginxinc/nginx-unprivileged:stable-alpine
    restart: unless-stopped
    ports:
      # Set PUBLISH_AT=0.0.0.0:2567 to let other machines in.
      - "${PUBLISH_AT:-127.0.0.1:2567}:8080"
    environment:
      PROXY_LISTEN: "8080"
      GAME_1: game-1:2567
      GAME_2: game-2:2567
    volumes:
      - ./deploy/nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
      interval: 5s
      timeout: 5s
    # nginx looks the servers up once, so it restarts when Compose replaces one.
    depends_on:
      game-1:
        condition: service_healthy
        restart: true
      game-2:
        condition: service_healthy
        restart: true

  loadtest:
    build: .
    init: true
    profiles: [loadtest]
    # An entry point, so that flags after `run loadtest` are added to these.
    entrypoint: ["node", "dist/server/cli/main.js", "loadtest", "--url", "http://proxy:8080"]
    command: ["--duration", "30"]
    healthcheck:
      disable: true
    depends_on:
      proxy:
        condition: service_healthy

volumes:
  saves:
