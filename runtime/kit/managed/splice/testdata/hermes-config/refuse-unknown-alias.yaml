model: m
glob: *SECRET
z: 1
