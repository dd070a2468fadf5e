model: m
# café
