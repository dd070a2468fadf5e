skills:
  external_dirs: ! /a
