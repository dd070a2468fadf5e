base: &base {a: 1}
skills: *base
