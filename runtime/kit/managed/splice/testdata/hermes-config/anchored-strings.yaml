model: &m big
skills:
  external_dirs: &d /a
delegation: {model: *m, cwd: *d}
