# Each alert is a measure and a threshold, so that the measure can be graphed on its own.
groups:
  - name: wordtide
    rules:
      # The lag of a consumer that has gained no ground, and 0 for any other.
      - record: instance_topic:wordtide_lag_records:stuck5m
        expr: min_over_time(wordtide_lag_records[5m]) * (resets(wordtide_lag_records[5m]) == bool 0)

      - record: job:wordtide_rejections:rate10m
        expr: >-
          sum by (job) (rate(wordtide_rejections_total[10m]))
          or 0 * sum by (job) (wordtide_ready)

      - record: job:wordtide_accepted:rate10m
        expr: >-
          sum by (job) (
            rate(wordtide_pages_ingested_total[10m])
            or rate(wordtide_pages_skipped_total[10m])
            or rate(wordtide_request_duration_seconds_count[10m])
          )

      - alert: WordtideDown
        expr: up{job="wordtide"} < 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: WordtideNotReady
        expr: wordtide_ready < 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not ready: its /readyz says what it waits for."

      - alert: WordtideConsumerStalled
        expr: instance_topic:wordtide_lag_records:stuck5m > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is behind on {{ $labels.topic }} and not catching up."

      - alert: WordtideModelStale
        expr: min by (job, lang) (wordtide_newest_page_age_seconds) > 172800
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.lang }} model has learned no page from the last two days."

      - alert: WordtideLanguageDrift
        expr: max by (job, lang) (increase(wordtide_drift_events_total[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: "The {{ $labels.lang }} pages have changed: the built-in page shows the words."

      - alert: WordtideManyRejections
        expr: >-
          job:wordtide_rejections:rate10m
          / (job:wordtide_rejections:rate10m + job:wordtide_accepted:rate10m)
          > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of messages are being rejected."

      - alert: WordtideSnapshotsFailing
        expr: increase(wordtide_snapshot_failures_total[30m]) > 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot save its models: check its disk."
