skills:
  note: |
    no final break