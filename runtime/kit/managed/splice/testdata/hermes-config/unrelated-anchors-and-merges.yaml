base: &base
  template_vars: true
skills:
  <<: *base
  external_dirs: &unused
    - &first ~/a
    - *first
plugins: !!map
  enabled: !!null
