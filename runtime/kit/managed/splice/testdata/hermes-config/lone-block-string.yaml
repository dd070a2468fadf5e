model: >-
  example/small-chat
skills:
  external_dirs: >-
    ~/a
