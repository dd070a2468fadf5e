// Package todo handles the commands and the tool that change a checklist.
package todo

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/checklist"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the checklist commands.
type Area struct{}

// RuntimeTodoSet implements op.TodoHandler.
func (Area) RuntimeTodoSet(w *env.Writer, args *op.RuntimeTodoSetArgs) (*record.TodoResult, error) {
	var items []record.TodoItem
	for _, text := range args.Items {
		items = append(items, record.TodoItem{Text: text, State: vocab.TodoStatePending})
	}
	if args.ItemsJSON != "" {
		if err := codec.Parse([]byte(args.ItemsJSON), &items); err != nil {
			return nil, fmt.Errorf("--items-json: %w", err)
		}
	}
	return set(w, args.Session, args.Title, items)
}

// RuntimeTodoShow implements op.TodoHandler.
func (Area) RuntimeTodoShow(r *env.Reader, args *op.RuntimeTodoShowArgs) (*record.TodoResult, error) {
	return show(r, args.Session)
}

// RuntimeTodoClear implements op.TodoHandler.
func (Area) RuntimeTodoClear(w *env.Writer, args *op.RuntimeTodoClearArgs) (*record.TodoResult, error) {
	return remove(w, args.Session)
}

// Todo implements op.TodoHandler.
func (Area) Todo(w *env.Writer, args *op.TodoArgs) (*record.TodoResult, error) {
	switch args.Action {
	case vocab.TodoActionSet:
		return set(w, w.Session, args.Title, args.Items)
	case vocab.TodoActionAdvance:
		return change(w, w.Session, func(todo *record.Todo) error { return advance(todo.Items, args.Item, args.State) })
	case vocab.TodoActionClear:
		return remove(w, w.Session)
	default:
		return show(&w.Reader, w.Session)
	}
}

func show(r *env.Reader, session string) (*record.TodoResult, error) {
	todo, err := checklist.Load(r.Home, session)
	return &record.TodoResult{Status: vocab.TodoOutcomeRead, Todo: todo}, err
}

func remove(w *env.Writer, session string) (*record.TodoResult, error) {
	result := &record.TodoResult{Status: vocab.TodoOutcomeCleared, Todo: checklist.View(&record.Todo{})}
	return result, registry.Todos.Delete(w.Store, checklist.Key(session))
}

func set(w *env.Writer, session, title string, items []record.TodoItem) (*record.TodoResult, error) {
	if len(items) == 0 || len(items) > policy.TodoItems {
		return nil, fmt.Errorf("there are %d items; give 1 to %d, or clear the checklist", len(items), policy.TodoItems)
	}
	for i, item := range items {
		if codec.OneLine(item.Text) == "" {
			return nil, fmt.Errorf("item %d has no text; give it some, or leave it out", i+1)
		}
	}
	return change(w, session, func(todo *record.Todo) error {
		todo.Title = title
		todo.Items = items
		return nil
	})
}

func change(w *env.Writer, session string, edit func(*record.Todo) error) (*record.TodoResult, error) {
	update := func(todo *record.Todo, _ bool) error {
		todo.UpdatedAt = w.Stamp()
		return edit(todo)
	}
	todo, _, err := registry.Todos.Upsert(w.Store, checklist.Key(session), store.Guard{}, update)
	if err != nil {
		return nil, err
	}
	return &record.TodoResult{Status: vocab.TodoOutcomeWritten, Todo: checklist.View(todo)}, nil
}

// advance gives the numbered item, or else the current one, a new state.
// Finishing an item starts the next, if no other is active.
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
	items[i].State = cmp.Or(state, vocab.TodoStateDone)
	items[i].BlockedReason = ""

	next := first(vocab.TodoStatePending)
	if items[i].State == vocab.TodoStateDone && first(vocab.TodoStateActive) < 0 && next >= 0 {
		items[next].State = vocab.TodoStateActive
	}
	return nil
}
