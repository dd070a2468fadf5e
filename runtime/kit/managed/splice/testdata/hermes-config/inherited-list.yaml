base: &base
  external_dirs: [a]
skills:
  <<: *base
