# Settings come from .env, which must also have POSTGRES_PASSWORD. See docs/setup.md.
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
    # /metrics asks for no password, so only this machine and its proxy reach the port.
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    volumes:
      - riset:/data
    stop_grace_period: 15s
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
