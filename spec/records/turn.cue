package spec

// What omh remembers between the events of one chat. It holds no message.
#ChatState: {
	schema_version!: "omh_chat_state/v1"
	// The key of the chat that this session is a subagent of, or that it went on as after a compaction.
	part_of?:  #Digest
	subagent?: bool
	platform?: #Ref

	// The skill of the latest hint.
	hinted?: #Ref
	// When the model was last told which workflow the chat is in, and which.
	steered_at?: #Time
	steered_to?: #Ref
	// The memories and goals that the model has been told of.
	told?: [...#Ref]
	// The skills that it has loaded.
	skills?: [...#Ref]
	// A warning that waits for the next turn, because only there can the model be told.
	notice?: #Summary
	// Stands for the summary of the latest compaction.
	summary_id?: #Ref
	// True from a compaction until the model has been reminded of what it lost.
	compacted?: bool
	// The rules that block once, and have.
	spent_rules?: [...#Ref]

	// Where the terminal has moved to, for a host that does not say where it stands.
	terminal?: #ChatTerminal
	// What the terminal has exported that makes a runner leave tests out, as NAME=value.
	exported?: [...#Note]
	// The one that was judged last comes last.
	workspaces?: [...#ChatWorkspace]
	commands?: [...#ChatCommand]
	// The reasons for which the agent has been sent back in this turn.
	sent_back?: [...#Ref]
	// The findings that a line has spelt out.
	shown_findings?: [...#Digest]
	// The codes of the memories that the model has proposed in this turn, and of the approvals that it has asked for.
	proposed?: [...#Ref]
	// Those of earlier turns that the person has not answered.
	asked?: [...#Ref]
	// The folder in which a goal was run or landed in this turn.
	goal_dir?: #Path
	// The line, from the moment at which the agent is let go until the reply is out.
	ending?: #ChatEnding
}

// The place of a terminal that has left the folder in which it started.
#ChatTerminal: {
	// Absent when it is not known.
	dir?: #Path
}

// A working tree in which a chat has used a tool.
#ChatWorkspace: {
	root!: #Path
	// The folder whose checks were judged last.
	project?: #Path
	// True once omh has found checks there.
	has_checks?: bool
	// The fingerprint of the chat's base.
	base?: #Digest
	// True from a turn's first tool call there until the turn ends.
	open?: bool
	// The fingerprints of the files before that call, and when a turn last ended.
	turn_began_on?: #Digest
	turn_ended_on?: #Digest
	// The projects there that have had a line in this chat.
	shown?: [...#ChatVerdict]
}

// What the latest line about a project rested on.
#ChatVerdict: {
	project!:  #Path
	verified?: bool
	// Stands for the runs of its checks.
	runs!: #Digest
}

// A command that has started and not ended.
#ChatCommand: {
	// Stands for the tool call, or for the background process.
	id!:         #Digest
	background?: bool
	// True once the turn that started it has ended.
	outlived_turn?: bool
	// Kept only for a command that runs checks, or a goal, in the background.
	text?: #Note
	dir?:  #Path
	home?: #Path
	// The fingerprint of each working tree on which its checks began.
	began_on?: {[string]: #Digest}
}

// What is to be shown under a reply.
#ChatEnding: {
	// Absent when the turn changed no code.
	line?: #Summary
	// The findings that it spells out.
	findings?: [...#Digest]
}

stores: ChatStates: {
	doc:    "What omh remembers between the events of each chat."
	noun:   "chat state"
	record: "ChatState"
	path:   "chats/*.json"
}

vocab: SendBackReason: {
	doc: "Why an agent is sent back. It hears each reason once in a turn."
	members: {
		not_tested: "The checks have not all run on the files as they are."
		failed:     "A check fails."
		no_tests:   "A check passed without running a test."
	}
}
