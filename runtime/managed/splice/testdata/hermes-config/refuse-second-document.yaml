model: m
---
model: n
