  model: m
  skills:
   external_dirs:
        -   ~/a
