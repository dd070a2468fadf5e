package spec

import "list"

vocab: TodoState: {
	doc: "What is declared of an item. Done is a declaration, and no evidence."
	members: {pending: "Not begun.", active: "Being worked on.", done: "Finished."}
}

vocab: TodoStatus: {
	doc: "Where a checklist stands."
	members: {absent: "There is none.", established: "Some items are open.", all_done: "Every item is done."}
}

vocab: TodoAction: {
	doc: "What is asked of a checklist."
	members: {set: "Replace it.", advance: "Change one item's state.", clear: "Remove it.", show: "Read it."}
}

vocab: TodoOutcome: {
	doc: "What a command did with a checklist."
	members: {written: "It was saved.", cleared: "It was removed.", read: "It was only read."}
}

limits: TodoItems: {doc: "The most items on a checklist.", value: 50}

// One step of a checklist.
#TodoItem: {
	text!:           #Summary
	state:           enum.TodoState | *"pending"
	phase?:          #Summary
	blocked_reason?: #Summary
}

// The checklist of one session, or of the whole home.
#Todo: {
	schema_version!: "omh_todo/v1"
	title:           #Summary | *""
	items: [...#TodoItem] & list.MaxItems(limits.TodoItems.value)
	updated_at!: #Time
}

stores: Todos: {
	doc:    "Checklists, one for each session and one for the home."
	noun:   "checklist"
	record: "Todo"
	path:   "todo/*.json"
}

// How many items are in each state.
#TodoCounts: {
	total!:   int
	pending!: int
	active!:  int
	done!:    int
}

// A checklist as it is shown.
#TodoView: {
	status!: enum.TodoStatus
	title:   string | *""
	items: [...#TodoItem]
	counts!:     #TodoCounts
	updated_at?: #Time
}

// A checklist after a command.
#TodoResult: {
	status!: enum.TodoOutcome
	todo!:   #TodoView
}
