model:
  api_key: !env SECRET
