skills:
  note: |+
    kept


plugins:
  note: >-
    folded
    # not a comment
