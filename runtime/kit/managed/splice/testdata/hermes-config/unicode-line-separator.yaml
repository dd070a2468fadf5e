agent:
  system_prompt: "one twothree"
skills:
  external_dirs: [a]
