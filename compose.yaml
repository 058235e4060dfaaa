# Put POSTGRES_PASSWORD, of letters and digits, and any other settings in a file named .env. Then:
#
#   docker compose up --detach && docker compose logs sidelong
services:
  sidelong:
    build: .
    init: true
    restart: unless-stopped
    # Longer than the 25 seconds in which it finishes its work.
    stop_grace_period: 40s
    env_file: .env
    environment:
      DATABASE_URL: postgres://sidelong:${POSTGRES_PASSWORD:?set it in .env}@postgres/sidelong
      # A proxy on this machine arrives from the network's gateway, and not from 127.0.0.1.
      SIDELONG_TRUSTED_PROXIES: 172.30.83.0/24,${SIDELONG_TRUSTED_PROXIES:-127.0.0.1}
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["sidelong:/var/lib/sidelong"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: sidelong
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "sidelong"]
      interval: 5s
      retries: 60

networks:
  default:
    ipam:
      config: [{ subnet: 172.30.83.0/24 }]

volumes:
  sidelong:
  postgres:
