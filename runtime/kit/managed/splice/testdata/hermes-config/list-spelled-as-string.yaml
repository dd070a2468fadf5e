skills:
  external_dirs: '["/a", "/b"]'
