// Package checklist keeps a chat's list of steps. A step that is marked done was declared so, and is no evidence.
package checklist

import (
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// Key names a session's file, because a session's reference can hold characters that a file name cannot.
func Key(session string) string {
	if session == "" {
		return "home"
	}
	return "chat-" + codec.Digest(record.Ref.Clean(session))[:24]
}

// Load returns a session's checklist, or the home's own for no session. After an error it is empty.
func Load(home store.Reader, session string) (record.TodoView, error) {
	todo, err := registry.Todos.GetOrDefault(home, Key(session))
	if err != nil {
		todo = &record.Todo{}
	}
	return View(todo), err
}

// View adds the counts and the status to a stored checklist.
func View(todo *record.Todo) record.TodoView {
	counts := record.TodoCounts{Total: len(todo.Items)}
	for _, item := range todo.Items {
		switch item.State {
		case vocab.TodoStatePending:
			counts.Pending++
		case vocab.TodoStateActive:
			counts.Active++
		case vocab.TodoStateDone:
			counts.Done++
		}
	}
	status := vocab.TodoStatusEstablished
	switch counts.Total {
	case 0:
		status = vocab.TodoStatusAbsent
	case counts.Done:
		status = vocab.TodoStatusAllDone
	}
	return record.TodoView{
		Status: status, Title: todo.Title, Items: todo.Items, Counts: counts, UpdatedAt: todo.UpdatedAt,
	}
}

// Move gives a session's checklist to the session that continues it. Without one it does nothing.
func Move(w store.Writer, from, to string) error {
	if from == to || !registry.Todos.Has(w.Reader, Key(from)) {
		return nil
	}
	old, err := registry.Todos.Get(w.Reader, Key(from))
	if err != nil {
		return err
	}
	_, _, err = registry.Todos.Upsert(w, Key(to), store.Guard{}, func(todo *record.Todo, exists bool) error {
		if exists { // the new session has begun one of its own
			return store.Unchanged
		}
		*todo = *old
		return nil
	})
	if err != nil {
		return err
	}
	return registry.Todos.Delete(w, Key(from))
}
