# docs/install.md describes the variables and the profiles.
name: mocapd

services:
  mocapd:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      MOCAPD_CONTROL_TOKEN: ${MOCAPD_CONTROL_TOKEN:?choose a token, and set it here or in docker/.env}
    ports:
      - ${MOCAPD_HOST:-127.0.0.1}:7700:7700/tcp
      - ${MOCAPD_HOST:-127.0.0.1}:7700:7700/udp
      - ${MOCAPD_HOST:-127.0.0.1}:7701:7701
      - ${MOCAPD_HOST:-127.0.0.1}:7702:7702
    volumes:
      - ./stage:/etc/mocapd:ro
      - ${MOCAPD_CLIPS:-clips}:/srv/mocapd:ro
      - state:/var/lib/mocapd
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  nats:
    profiles: [nats]
    image: nats:2.10
    ports:
      - ${MOCAPD_HOST:-127.0.0.1}:4222:4222
    restart: unless-stopped

  prometheus:
    profiles: [prometheus]
    image: prom/prometheus:v2.53.0
    ports:
      - 127.0.0.1:9090:9090
    secrets: [control_token]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - metrics:/prometheus
    restart: unless-stopped

secrets:
  control_token:
    environment: MOCAPD_CONTROL_TOKEN

volumes:
  clips:
  metrics:
  state:
