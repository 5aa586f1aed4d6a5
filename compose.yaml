# Settings come from .env, which must also have POSTGRES_PASSWORD. See docs/operations.md.
services:
  riset:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env
    # These win over .env, whose values are for running outside a container.
    environment:
      DATABASE_URL: postgres://riset:${POSTGRES_PASSWORD}@postgres:5432/riset
      RISET_DATA_DIR: /data
      HOST: 0.0.0.0
      PORT: "3000"
      # All of LIBRARY_DIR, unless .env names parts of it, as in /library/public,/library/hr=C0123.
      RISET_LIBRARY: ${RISET_LIBRARY:-${LIBRARY_DIR:+/library}}
    # A model on this machine is at http://host.docker.internal:PORT/v1. On Linux it must listen on
    # Docker's bridge, and not only on 127.0.0.1.
    extra_hosts:
      - host.docker.internal:host-gateway
    # Only this machine and its proxy reach the port. Their requests do not come from the container's
    # loopback, so /metrics needs RISET_METRICS_TOKEN.
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    volumes:
      - riset:/data
      # LIBRARY_DIR in .env is a folder of this machine that user 1000 may read.
      - type: bind
        source: ${LIBRARY_DIR:-./examples/library}
        target: /library
        read_only: true
        # A misspelt folder is an error, and not a new, empty library.
        bind:
          create_host_path: false
    stop_grace_period: 50s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: riset
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Add it to .env, in letters and digits only}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that runs during the first set-up has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=riset]
      interval: 5s
      retries: 12

  searxng:
    image: searxng/searxng
    profiles: [searxng]
    restart: unless-stopped
    environment:
      - SEARXNG_SECRET
    volumes:
      - ./searxng/settings.yml:/etc/searxng/settings.yml:ro

volumes:
  riset:
  postgres:
