{"model": {"default": "m"}, "skills": {"external_dirs": "~/a"},
 "plugins": null}
