package status

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// todoKey names a session's file. A session reference can hold characters that a file name cannot.
func todoKey(session string) string {
	if session == "" {
		return "home"
	}
	return "chat-" + codec.Digest(record.Ref.Clean(session))[:24]
}

// Checklist returns a session's checklist, or the home's own for no session.
func Checklist(home store.Reader, session string) (record.TodoView, error) {
	todo, err := registry.Todos.GetOrDefault(home, todoKey(session))
	if err != nil {
		todo = &record.Todo{}
	}
	return todoView(todo), err
}

func todoView(todo *record.Todo) record.TodoView {
	in := map[vocab.TodoState]int{}
	for _, item := range todo.Items {
		in[item.State]++
	}
	v := record.TodoView{Status: vocab.TodoStatusEstablished, Title: todo.Title, Items: todo.Items, UpdatedAt: todo.UpdatedAt}
	v.Counts = record.TodoCounts{Total: len(todo.Items), Pending: in[vocab.TodoStatePending], Active: in[vocab.TodoStateActive], Done: in[vocab.TodoStateDone]}
	switch v.Counts.Total {
	case 0:
		v.Status = vocab.TodoStatusAbsent
	case v.Counts.Done:
		v.Status = vocab.TodoStatusAllDone
	}
	return v
}

// RuntimeTodoSet implements op.StatusHandler.
func (Area) RuntimeTodoSet(w *env.Writer, args *op.RuntimeTodoSetArgs) (*record.TodoResult, error) {
	if (len(args.Items) == 0) == (args.ItemsJSON == "") {
		return nil, errors.New("the items must come from one place; give --item or --items-json")
	}
	var items []record.TodoItem
	for _, text := range args.Items {
		items = append(items, record.TodoItem{Text: text, State: vocab.TodoStatePending})
	}
	if args.ItemsJSON != "" {
		if err := codec.Parse([]byte(args.ItemsJSON), &items); err != nil {
			return nil, fmt.Errorf("--items-json: %w", err)
		}
	}
	return setTodo(w, args.Session, args.Title, items)
}

// RuntimeTodoShow implements op.StatusHandler.
func (Area) RuntimeTodoShow(r *env.Reader, args *op.RuntimeTodoShowArgs) (*record.TodoResult, error) {
	todo, err := Checklist(r.Home, args.Session)
	return &record.TodoResult{Status: "read", Todo: todo}, err
}

// RuntimeTodoClear implements op.StatusHandler.
func (Area) RuntimeTodoClear(w *env.Writer, args *op.RuntimeTodoClearArgs) (*record.TodoResult, error) {
	return &record.TodoResult{Status: "cleared", Todo: todoView(&record.Todo{})}, registry.Todos.Delete(w.Store, todoKey(args.Session))
}

// Todo implements op.StatusHandler.
func (a Area) Todo(w *env.Writer, args *op.TodoArgs) (*record.TodoResult, error) {
	owner := record.TodoOwner{Session: w.Session}
	switch args.Action {
	case vocab.TodoActionSet:
		return setTodo(w, w.Session, args.Title, args.Items)
	case vocab.TodoActionAdvance:
		return changeTodo(w, w.Session, func(todo *record.Todo) error { return advance(todo.Items, args.Item, args.State) })
	case vocab.TodoActionClear:
		return a.RuntimeTodoClear(w, &op.RuntimeTodoClearArgs{TodoOwner: owner})
	default:
		return a.RuntimeTodoShow(&w.Reader, &op.RuntimeTodoShowArgs{TodoOwner: owner})
	}
}

func setTodo(w *env.Writer, session, title string, items []record.TodoItem) (*record.TodoResult, error) {
	if len(items) == 0 || len(items) > policy.TodoItems {
		return nil, fmt.Errorf("there are %d items; give 1 to %d, or clear the checklist", len(items), policy.TodoItems)
	}
	if i := slices.IndexFunc(items, func(item record.TodoItem) bool { return codec.OneLine(item.Text) == "" }); i >= 0 {
		return nil, fmt.Errorf("item %d has no text; give it some, or leave it out", i+1)
	}
	return changeTodo(w, session, func(todo *record.Todo) error {
		todo.Title, todo.Items = title, items
		return nil
	})
}

func changeTodo(w *env.Writer, session string, change func(*record.Todo) error) (*record.TodoResult, error) {
	todo, _, err := registry.Todos.Upsert(w.Store, todoKey(session), store.Guard{}, func(todo *record.Todo, _ bool) error {
		todo.UpdatedAt = w.Stamp()
		return change(todo)
	})
	if err != nil {
		return nil, err
	}
	return &record.TodoResult{Status: "written", Todo: todoView(todo)}, nil
}

// advance gives the numbered item, or else the current one, a new state. Finishing an item starts the next, if none is active.
func advance(items []record.TodoItem, number *int, state vocab.TodoState) error {
	first := func(state vocab.TodoState) int {
		return slices.IndexFunc(items, func(item record.TodoItem) bool { return item.State == state })
	}
	i := first(vocab.TodoStateActive)
	if number != nil {
		i = *number - 1
	} else if i < 0 {
		i = first(vocab.TodoStatePending)
	}
	if i < 0 || i >= len(items) {
		return fmt.Errorf("there is no such item to advance among %d; show the checklist, or set a new one", len(items))
	}
	items[i].State, items[i].BlockedReason = cmp.Or(state, vocab.TodoStateDone), ""
	if next := first(vocab.TodoStatePending); items[i].State == vocab.TodoStateDone && first(vocab.TodoStateActive) < 0 && next >= 0 {
		items[next].State = vocab.TodoStateActive
	}
	return nil
}
