FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /source
COPY . .
RUN scripts/package && mkdir /installed && tar --extract --file dist/*.tar.gz --strip-components 1 --directory /installed

FROM scratch AS tarball
COPY --from=build /source/dist /

# With PostgreSQL, for the private database that it keeps when there is no DATABASE_URL.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl postgresql \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 1000 --create-home --home-dir /var/lib/sidelong sidelong
COPY --from=build /installed /usr/local
USER sidelong
ENV SIDELONG_LISTEN=0.0.0.0:3000 SIDELONG_DATA_DIR=/var/lib/sidelong
VOLUME /var/lib/sidelong
EXPOSE 3000
HEALTHCHECK --start-period=1m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:3000/healthz"]
ENTRYPOINT ["sidelong"]
CMD ["serve"]
