skills:
  external_dirs:
    - a long
      folded path
    -
      'it''s
      quoted'
plugins:
  enabled:
  - >-
    weather
