package spec

// What an executor said that it used. A figure that it did not report is absent, never zero.
#ExecutorUsage: {
	// All input, the cached part included.
	input_tokens?:        int & >=0
	cached_input_tokens?: int & >=0
	output_tokens?:       int & >=0
	cost_usd?:            number & >=0
}

// What the next part of an event stream needs to know of the parts before it.
#StreamPlace: {
	// The executor has reported changing a file.
	edited?: bool
	awaited_calls?: [...#AwaitedCall]
}

// An edit or a test run of Claude Code's whose result has not come yet.
#AwaitedCall: {
	id!:   #Ref
	edit!: bool
}

limits: {
	StreamAwaitedCalls: {doc: "How many of an executor's tool calls are remembered, should their results never come.", value: 64}
	StreamStringBytes: {doc: "How much of each string in an executor's event is read, in bytes.", value: 4096}
	StreamLineBytes: {doc: "The largest executor event that is read once its strings are shortened, in bytes.", value: 1024 * 1024}
}
