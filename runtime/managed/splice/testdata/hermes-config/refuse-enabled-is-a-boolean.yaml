plugins:
  enabled: on
