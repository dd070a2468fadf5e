package models

import (
	"fmt"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Chosen returns the executor that the user last chose for a route family, or "".
func Chosen(home store.Reader, family string) (vocab.Executor, error) {
	choices, err := registry.OwnerChoices.GetOrDefault(home, "")
	if err != nil {
		return "", fmt.Errorf("%w; mend or delete that file", err)
	}
	if i := position(choices, family); i >= 0 {
		return choices.Routes[i].Executor, nil
	}
	return "", nil
}

// Remember notes an executor that the user chose explicitly for a route family.
func Remember(w *env.Writer, family string, executor vocab.Executor) error {
	if chosen, err := Chosen(w.Home, family); err != nil || chosen == executor {
		return err
	}
	return save(w, record.OwnerChoice{RouteFamily: family, Executor: executor})
}

func position(choices *record.OwnerChoices, family string) int {
	return slices.IndexFunc(choices.Routes, func(c record.OwnerChoice) bool { return c.RouteFamily == family })
}

func save(w *env.Writer, choice record.OwnerChoice) error {
	choice.UpdatedAt = w.Stamp()
	update := func(choices *record.OwnerChoices, _ bool) error {
		if i := position(choices, choice.RouteFamily); i >= 0 {
			choices.Routes[i] = choice
		} else {
			choices.Routes = append(choices.Routes, choice)
		}
		return nil
	}
	_, _, err := registry.OwnerChoices.Upsert(w.Store, "", store.Guard{}, update)
	return err
}

// Forget drops the executor that was chosen for a route family.
func Forget(w *env.Writer, family, reason string) error {
	return save(w, record.OwnerChoice{RouteFamily: family, ResetReason: reason})
}
