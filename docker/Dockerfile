# tests/install/dockerfile.py follows this file without an engine, and refuses an instruction that it does not know.

FROM debian:12-slim AS build
WORKDIR /source
COPY scripts/install-packages scripts/
RUN scripts/install-packages build demo \
 && apt-get install -y -qq --no-install-recommends dpkg-dev file nodejs npm
COPY . .
RUN make clips \
 && cmake --preset default -DCPACK_DEBIAN_FILE_NAME=mocapd.deb \
 && cmake --build build --target package

FROM debian:12-slim
COPY --from=build /source/build/mocapd.deb /tmp/
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends /tmp/mocapd.deb \
 && rm -rf /tmp/mocapd.deb /var/lib/apt/lists/* \
 && useradd --uid 7700 --user-group --no-create-home --shell /usr/sbin/nologin mocapd \
 && install -d -o mocapd -g mocapd /var/lib/mocapd
COPY --from=build /source/config/clips/01_01.bvh /usr/share/mocapd/demo/clips/
COPY docker/stage /etc/mocapd/
COPY docker/healthcheck /usr/local/bin/
USER 7700:7700
VOLUME /var/lib/mocapd
EXPOSE 7700/tcp 7700/udp 7701/tcp 7702/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["healthcheck"]
ENTRYPOINT ["mocapd"]
CMD ["--config", "/etc/mocapd/stage.json"]
