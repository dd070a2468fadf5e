model: m
skills:
    a: 1
    b: 2
  c: 3
z: 1
