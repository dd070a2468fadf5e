package spec

// A run of the checks that could not be stored from inside a host's sandbox.
#HandedOutRun: {
	// The folder in which `omh verify run` was started.
	dir!: string
	run!: #VerifyRun
}

limits: {
	HostEventBytes: {doc: "The largest event of Claude Code or Codex that a hook reads, in bytes.", value: 16 * 1024 * 1024}
	HostOutputBytes: {doc: "How much of the end of a command's output file a hook reads, in bytes.", value: 256 * 1024}
}
