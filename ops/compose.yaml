# The whole system on one host. See docs/guides/deployment.md.
name: wordtide

x-wordtide: &wordtide
  build: ..
  environment:
    WORDTIDE_KAFKA: kafka:19092
    WORDTIDE_TOKEN: ${WORDTIDE_TOKEN:?set WORDTIDE_TOKEN to a secret of your choice}
    # These are passed on if they are set.
    WORDTIDE_READ_TOKEN:
    WORDTIDE_LANG:
    WORDTIDE_LANGUAGES:
    WORDTIDE_PARTITIONS:
    WORDTIDE_TOPIC_PREFIX:
    WORDTIDE_RETENTION_DAYS:
    WORDTIDE_LOG_RETENTION_DAYS:
    WORDTIDE_SNAPSHOT_SECONDS:
    WORDTIDE_TAKEOVER_SECONDS:
  depends_on:
    kafka:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 60s  # a replica writes a snapshot before it stops
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_LISTENERS: HOST://:9092,COMPOSE://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,COMPOSE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,COMPOSE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"  # or an early crawler would make `pages` its own way
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  # Keeps no state, so `--scale ingest=N` is all that it takes to run more.
  ingest:
    <<: *wordtide
    command: [serve, --role, ingest]

  # One more of those, for pages and feedback over HTTP: a service with a port cannot be scaled.
  ingest-http:
    <<: *wordtide
    command: [serve, --role, ingest]
    ports: ["127.0.0.1:8767:8765"]

  # Each replica needs a state of its own, hence a service of its own.
  replica-1:
    <<: *wordtide
    command: [serve, --role, replica]
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["replica-1:/var/lib/wordtide"]

  replica-2:
    <<: *wordtide
    command: [serve, --role, replica]
    ports: ["127.0.0.1:8766:8765"]
    volumes: ["replica-2:/var/lib/wordtide"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"  # as a viewer
      GF_SECURITY_ADMIN_PASSWORD: ${WORDTIDE_TOKEN}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/wordtide.json
      # Each of these stops Grafana from calling grafana.com or gravatar.com by itself.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    depends_on: [prometheus]
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    restart: unless-stopped

volumes:
  kafka:
  replica-1:
  replica-2:
  prometheus:
