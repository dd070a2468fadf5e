skills: {}
plugins: