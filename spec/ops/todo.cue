package spec

import "list"

groups: "runtime todo": "Keep the checklist that the HUD shows"

// The argument that picks a checklist.
#TodoOwner: {
	// The Hermes session that owns the checklist; without it, the home's own.
	session?: #Ref
}

_todoView: {
	title: "Checklist: {todo.counts.done} of {todo.counts.total} done"
	facts: ["todo.title"]
	tables: [{rows: "todo.items", columns: ["state", "text"]}]
}

ops: "runtime todo set": {
	summary: "Replace a checklist"
	effect:  "write"
	output:  "wrapper"
	result:  "TodoResult"
	#args: {
		// The plan's name.
		title?: #Summary
		// A pending item.
		items: [...#Summary] @cli(flag=item)
		// The items as a JSON list of objects with text and state.
		items_json?: string
		#TodoOwner
	}
	flags: [{exactly_one: ["items", "items_json"]}]
	view: _todoView
	examples: ["omh runtime todo set --title Release --item Test --item Tag"]
}

ops: "runtime todo show": {
	summary: "Show a checklist"
	effect:  "read"
	output:  "wrapper"
	result:  "TodoResult"
	#args: {
		#TodoOwner
	}
	view: _todoView
	examples: ["omh runtime todo show"]
}

ops: "runtime todo clear": {
	summary: "Remove a checklist"
	effect:  "write"
	output:  "wrapper"
	result:  "TodoResult"
	#args: {
		#TodoOwner
	}
	view: title: "The checklist is cleared"
	examples: ["omh runtime todo clear"]
}

ops: todo: {
	summary: "Keep this chat's plan as a checklist for the HUD"
	effect:  "write"
	expose: ["plugin"]
	result: "TodoResult"
	#args: {
		// Alone, advance finishes the current item and starts the next.
		action!: enum.TodoAction
		// For set.
		title?: #Summary
		// For set.
		items: [...#TodoItem] & list.MaxItems(limits.TodoItems.value)
		// For advance: its number, from 1.
		item?: int & >=1
		// For advance; done unless given.
		state?: enum.TodoState
	}
}
