package spec

// A boundary is something that omh promises not to let through. On each lane it is either
// enforced, by Go symbols below runtime/ that generated code refers to and with a test that
// tries to cross it, or only declared.
boundaries: [ID= =~"^[a-z_]+$"]: close({
	doc!: string
	// It is checked when the work is sent, so it holds only for work whose dispatch omh records.
	at_dispatch: bool | *false
	// Unless a lane names another test, it is the entry with the boundary's name in that lane's table of crossings.
	cli!: _boundaryLane & {test: string | *"tests/coding TestEachEnforcedBoundaryRefusesACrossing/\(ID)"}
	plugin!: _boundaryLane & {test: string | *"tests/coding TestEachBoundaryOfThePluginRefusesACrossing/\(ID)"}
	fanout!: _boundaryLane & {test: string | *"tests/fanout TestEachEnforcedBoundaryRefusesACrossing/\(ID)"}
})

_boundaryLane: close({
	enforced_by: [...=~#"^[a-z]+(/[a-z]+)*(\.[A-Z]\w*){1,2}$"#] // package.Function or package.Type.Method
	test?:                                                      string // one that tries to cross it: "<folder> <Test>" or "<folder> <Test>/<subtest>"
	blocked_by:                                                 string | *""
	needs_sandbox:                                              bool | *false // enforced only on a machine that has Landlock
})
