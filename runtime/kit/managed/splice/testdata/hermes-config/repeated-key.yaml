skills:
  a: 1
model: m
skills:
  b: 2
