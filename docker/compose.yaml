# Set up and updated by ./deploy. The settings are in .env; .env.example explains them.
name: oneself

x-service: &service
  restart: unless-stopped
  networks: [inside]
  logging:
    driver: local

x-application: &application
  <<: *service
  networks: [inside, storage]
  image: oneself:local
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://oneself:${DATABASE_PASSWORD}@postgres/oneself}
    REDIS_URL: ${REDIS_URL:-redis://redis:6379/0}
    ONESELF_STORAGE_URL: ${ONESELF_STORAGE_URL:-s3://oneself:${S3_SECRET}@oneself?endpoint_url=http://s3:8333}
    ONESELF_TRUSTED_PROXIES: ${ONESELF_TRUSTED_PROXIES:-172.29.80.10}
    # Blanked: .env holds these secrets for other containers only.
    POSTGRES_PASSWORD: ""
    CLOUDFLARE_TUNNEL_TOKEN: ""
    TAILSCALE_AUTH_KEY: ""
  volumes: ["cache:/var/cache/oneself"]
  depends_on:
    migrate: {condition: service_completed_successfully}

# Only one way in runs at a time, at the one address that the web server trusts.
x-way-in: &way-in
  <<: *service
  networks:
    edge: {ipv4_address: 172.29.80.10}
  depends_on: [web]

services:
  migrate:
    <<: *application
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        ONESELF_CONDA_CHANNEL: ${ONESELF_CONDA_CHANNEL:-}
    command: [migrate, --no-input]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_healthy}

  web:
    <<: *application
    command: [serve, --host, 0.0.0.0]
    networks: [inside, storage, edge]
    ports: ["127.0.0.1:${LOCAL_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/readyz')"]
      interval: 10s
      start_period: 60s

  worker-default:
    <<: *application
    command: [worker, default, --processes, "2"]

  worker-embedding:
    <<: *application
    command: [worker, embedding]

  worker-bulk:
    <<: *application
    command: [worker, bulk, --processes, "2"]

  scheduler:
    <<: *application
    command: [scheduler]
    volumes: ["schedule:/var/lib/oneself"]

  postgres:
    <<: *service
    image: pgvector/pgvector:pg18
    command:
      - postgres
      # These two, because a failed statement and the detail of its error can quote a person's text.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
      - --jit=off
      - --max_connections=200
      - --random_page_cost=1.1
      - --shared_buffers=256MB
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./deploy first}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?run ./deploy first}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8 --locale=C
    volumes:
      - postgres:/var/lib/postgresql
      - ./database.sql:/docker-entrypoint-initdb.d/database.sql:ro
    healthcheck:
      # Over TCP, because the server that runs database.sql listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      retries: 20

  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port asks for a key. The others stay on loopback, except S3's gRPC port, which SeaweedFS binds
    # to the same address. So this network is shared only with the containers that hold the key anyway.
    networks: [storage]
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      # Deleted objects stay readable in a volume until it is vacuumed. Vacuum for a single deleted byte.
      - -master.garbageThreshold=0.0000000001
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: oneself
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?run ./deploy first}
    volumes: ["s3:/data"]
    healthcheck:
      # Healthy once the bucket exists, which this makes the first time.
      test:
        - CMD-SHELL
        - >-
          echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -q oneself
          || { echo s3.bucket.create -name oneself | weed shell -master=127.0.0.1:9333; false; }
      interval: 10s
      start_period: 120s

  caddy:
    <<: *way-in
    profiles: [caddy]
    image: caddy:2
    environment:
      ONESELF_ORIGIN: ${ONESELF_ORIGIN}
      ONESELF_SITES_ORIGIN: ${ONESELF_SITES_ORIGIN:-}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]

  cloudflare:
    <<: *way-in
    profiles: [cloudflare]
    image: cloudflare/cloudflared:latest
    # Its errors quote addresses, and an address can hold a share token.
    command: [tunnel, --no-autoupdate, --loglevel, fatal, run]
    environment:
      TUNNEL_TOKEN: ${CLOUDFLARE_TUNNEL_TOKEN:-}

  tailscale:
    <<: *way-in
    profiles: [tailscale]
    image: tailscale/tailscale:stable
    environment:
      TS_AUTHKEY: ${TAILSCALE_AUTH_KEY:-}
      TS_AUTH_ONCE: "true"
      TS_HOSTNAME: ${TAILSCALE_NAME:-oneself}
      TS_SERVE_CONFIG: /config/tailscale.json
      TS_STATE_DIR: /var/lib/tailscale
    volumes: ["./tailscale.json:/config/tailscale.json:ro", "tailscale:/var/lib/tailscale"]

networks:
  inside:
  storage:
    internal: true
  edge:
    ipam:
      config:
        - {subnet: 172.29.80.0/24, ip_range: 172.29.80.128/25}

volumes:
  cache:
  caddy:
  postgres:
  s3:
  schedule:
  tailscale:
