model: example/small-chat # cheap
skills:
  external_dirs: ''
