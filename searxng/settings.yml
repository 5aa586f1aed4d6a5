use_default_settings: true
server:
  # The limiter turns programs away, and no port of this instance is published.
  limiter: false
search:
  # Riset reads JSON, which is off by default.
  formats: [html, json]
