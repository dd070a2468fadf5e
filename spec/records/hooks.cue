package spec

import "list"

// What the plugin keeps in memory for a session, and hands to that session's next hook.
#HookMemo: {
	// Of the last hint given.
	hint_digest?: #Digest
	hinted_at?:   #Time
	// A warning that waits for the next turn, because only there can the model be told.
	notice?: #Summary
	// The rules that block once, and have.
	spent_rules: [...#Key]
	// Of the terminal call that is running, and the fingerprint of each tree on which its checks began.
	call_digest?: #Digest
	began_on?: {[string]: #Digest}
}

// What a hook returns to Hermes.
#HookDirective: {
	// Added to the user's message.
	context?: string
	// "block" for a tool call, or "continue" for a turn that was about to end.
	action?:  string
	message?: string
}

// The answer to a hook.
#HookReply: {
	directive?: #HookDirective
	// Replaces the session's memo.
	memo?: #HookMemo
	// For Hermes' log.
	warning?: string
	quiet?:   #HookQuiet
}

// Says that omh would do nothing about further events like this one, so the plugin need not ask.
#HookQuiet: {
	// It must ask when the JSON of the tool's arguments holds one of these.
	unless: [...string]
	// It must ask again when one of these files, or the hook's rules file, has changed.
	files: [...string]
}

vocab: RuleRepeat: {
	doc: "How often a tool-call rule blocks."
	members: {
		always: "Every call that matches."
		once:   "The first in a session, as a reminder; the model may then try again."
	}
}

// One of the user's rules about tool calls.
#ToolCallRule: {
	name!: #Key
	// The tools that it applies to, where * stands for any text; none means all.
	tools: [...#Key] & list.MaxItems(limits.RuleTools.value)
	// A regular expression, tried on each string among the arguments.
	pattern!: string
	// What the model is told.
	message!: #Summary
	repeat:   enum.RuleRepeat | *"always"
}
