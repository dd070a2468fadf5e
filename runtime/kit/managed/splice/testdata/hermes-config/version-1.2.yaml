%YAML 1.2
---
model: m
