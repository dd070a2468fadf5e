model: m
cwd: "C:\Users\x"
