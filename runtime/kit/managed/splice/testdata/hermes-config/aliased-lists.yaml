dirs: &dirs [/a, /b]
none: &id001 []
skills:
  external_dirs: *dirs # shared
plugins:
  enabled: *id001
