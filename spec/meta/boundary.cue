package spec

// A boundary is something that omh promises not to let through. On each lane it is either
// enforced, by Go symbols below runtime/ that generated code refers to and with a test that
// tries to cross it, or only declared.
boundaries: [=~"^[a-z_]+$"]: close({
	doc!: string
	// It is checked when the work is sent, so it holds only for work whose dispatch omh records.
	at_dispatch: bool | *false
	cli!:        _boundaryLane
	plugin!:     _boundaryLane
	fanout!:     _boundaryLane
})

_boundaryLane: close({
	enforced_by: [...=~#"^[a-z]+(/[a-z]+)*(\.[A-Z]\w*){1,2}$"#] // package.Function or package.Type.Method
	test?: string // one that tries to cross it: "<folder> <Test>" or "<folder> <Test>/<subtest>"
	blocked_by: string | *""
	needs_sandbox: bool | *false // enforced only on a machine that has Landlock
})
