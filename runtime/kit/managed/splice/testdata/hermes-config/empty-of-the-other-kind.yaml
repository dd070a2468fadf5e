skills: []
plugins:
  enabled: {}
