package spec

import "list"

vocab: HookAction: {
	doc: "What a hook tells Hermes to do."
	members: {
		block:    "Do not run this tool call."
		continue: "Do not end this turn yet."
	}
}

// What a hook returns to Hermes.
#HookDirective: {
	// Added to the user's message.
	context?: string
	action?:  enum.HookAction
	message?: string
}

// The answer to a hook.
#HookReply: {
	directive?: #HookDirective
	// Replaces a tool's result, or the model's reply.
	text?: string
	// What that text adds to the model's reply, for a screen that has shown the reply already.
	line?: string
	// True when omh will send the agent back in this turn if need be, so that Hermes need not.
	sends_back?: bool
	// For Hermes' log.
	warning?: string
	quiet?:   #HookQuiet
}

// Says that omh would do nothing about further events like this one, so the plugin need not ask.
#HookQuiet: {
	// The hook that it speaks for, if that is another one.
	hook?: string
	// The plugin must ask when the event's text, in lower case, holds one of these.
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
