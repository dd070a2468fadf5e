skills:
  external_dirs: [
    ~/a,  # first ]
    "~/b ]",
  ]
plugins: {disabled: [x],
  enabled: }
