? skills
: ? external_dirs
  : [a]
plugins:
  enabled : []
