FROM debian:12-slim AS build
WORKDIR /source
COPY scripts/install-packages scripts/
RUN scripts/install-packages build demo
COPY . .
RUN make all clips

FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends libfmt9 libhwy1 libsodium23 libspdlog1.10 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/build/bin/mocapd /source/build/bin/mocapctl /usr/local/bin/
COPY --from=build /source/config /stage
USER nobody
EXPOSE 7700/tcp 7700/udp 7701/tcp
ENTRYPOINT ["mocapd"]
CMD ["--config", "/stage/stage.json", "--stream", "0.0.0.0:7700", "--control", "0.0.0.0:7701"]
