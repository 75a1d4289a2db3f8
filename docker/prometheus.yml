scrape_configs:
  - job_name: mocapd
    scrape_interval: 5s
    authorization:
      credentials_file: /run/secrets/control_token
    static_configs:
      - targets: ["mocapd:7702"]
