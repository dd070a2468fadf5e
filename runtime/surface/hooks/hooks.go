// Package hooks makes every decision of the Hermes plugin: what is added to a turn, which
// tool calls are blocked, what is recorded of the others, and when the agent is sent back.
package hooks

import (
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/core/hosts"
	"omh/runtime/kit/env"
)

// Area handles the plugin's hooks, its slash command and the tools that only it offers.
type Area struct{}

// HookLoad implements op.HooksHandler.
func (Area) HookLoad(w *env.Writer, _ *op.HookLoadArgs) (*record.HookReply, error) {
	_, err := hosts.Observe(w, hosts.Sighting{Source: "plugin"})
	return &record.HookReply{}, errors.Join(err, observe(w, record.PluginObservation{Event: vocab.PluginEventPluginLoad}))
}

// HookOnSessionStart implements op.HooksHandler. A gateway loads the plugin once and runs for
// weeks, so only this shows that the plugin is still in use.
func (Area) HookOnSessionStart(w *env.Writer, _ *op.HookOnSessionStartArgs) (*record.HookReply, error) {
	return &record.HookReply{}, observe(w, record.PluginObservation{Event: vocab.PluginEventHookCall, Hook: "on_session_start"})
}

// HookOnSessionFinalize implements op.HooksHandler. Hermes' on_session_end would not do: it ends every turn.
func (Area) HookOnSessionFinalize(w *env.Writer, _ *op.HookOnSessionFinalizeArgs) (*record.HookReply, error) {
	ended := record.PluginObservation{Event: vocab.PluginEventSessionEnd, Hook: "on_session_finalize"}
	if w.Session == "" {
		return &record.HookReply{}, observe(w, ended)
	}
	todo, todoErr := checklist.Load(w.Home, w.Session)
	ended.Checkpoint = &record.SessionCheckpoint{Todo: todo.Counts}
	active, stateErr := active.Active(w.Home, w.Session)
	if active != nil {
		ended.Checkpoint.Workflow = active.Workflow
	}
	return &record.HookReply{}, errors.Join(todoErr, stateErr, observe(w, ended))
}

func observe(w *env.Writer, o record.PluginObservation) error {
	o.HostSighting = hosts.OwnSighting(w, "hermes", vocab.BasisHostObserved)
	return hosts.ObservePlugin(w, &o)
}

// memoOf returns the session's memo, to be changed and handed back.
func memoOf(given record.Remembered) *record.HookMemo {
	if given.Memo == nil {
		return &record.HookMemo{}
	}
	return given.Memo
}
