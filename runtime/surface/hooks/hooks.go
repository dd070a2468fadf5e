// Package hooks turns the events of the Hermes plugin into calls of package turn, which decides what to do.
// All that is particular to Hermes is here: its tools, the shapes of their results, and the turns that it writes.
package hooks

import (
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/core/hosts"
	"omh/runtime/core/skills"
	"omh/runtime/core/turn"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the plugin's hooks, its slash command and the tools that only it offers.
type Area struct {
	// Handlers run a slash command that Hermes passed on as a message.
	Handlers op.Handlers
}

func host() turn.Host {
	return turn.Host{AcceptCommand: "/omh accept", StatusCommand: "/omh status", ApproveCommand: "/omh approve"}
}

// HookLoad implements op.HooksHandler. Hermes does not wait for it, so it also does the housekeeping.
func (Area) HookLoad(w *env.Writer, _ *op.HookLoadArgs) (*record.HookReply, error) {
	_, err := hosts.Observe(w, hosts.Sighting{Source: "plugin"})
	err = errors.Join(err, observe(w, record.PluginObservation{Event: vocab.PluginEventPluginLoad}))
	return warn(&record.HookReply{}, skills.Refresh(&w.Reader), turn.Sweep(w)), err
}

// HookOnSessionStart implements op.HooksHandler. A gateway loads the plugin once and runs for
// weeks, so only this shows that the plugin is still in use.
func (Area) HookOnSessionStart(w *env.Writer, _ *op.HookOnSessionStartArgs) (*record.HookReply, error) {
	started := record.PluginObservation{Event: vocab.PluginEventHookCall, Hook: "on_session_start"}
	return &record.HookReply{}, observe(w, started)
}

// HookOnSessionFinalize implements op.HooksHandler. Hermes' on_session_end would not do: it ends every turn.
func (Area) HookOnSessionFinalize(w *env.Writer, _ *op.HookOnSessionFinalizeArgs) (*record.HookReply, error) {
	ended := record.PluginObservation{Event: vocab.PluginEventSessionEnd, Hook: "on_session_finalize"}
	if w.Session == "" {
		return &record.HookReply{}, observe(w, ended)
	}
	list, listErr := checklist.Load(w.Home, w.Session)
	ended.Checkpoint = &record.SessionCheckpoint{Todo: list.Counts}
	workflow, workflowErr := active.Active(&w.Reader, w.Session)
	if workflow != nil {
		ended.Checkpoint.Workflow = workflow.Workflow
	}
	reply := &record.HookReply{}
	if turn.IsKnown(w.Home, w.Session) {
		chat := turn.Open(w, host())
		warn(reply, chat.RememberFindings(), chat.Close())
	}
	return reply, errors.Join(listErr, workflowErr, observe(w, ended))
}

// HookSubagentStart implements op.HooksHandler.
func (Area) HookSubagentStart(w *env.Writer, args *op.HookSubagentStartArgs) (*record.HookReply, error) {
	if args.ParentSessionID == "" || args.ChildSessionID == "" {
		return &record.HookReply{}, nil
	}
	return &record.HookReply{}, turn.AddSubagent(w, args.ParentSessionID, args.ChildSessionID)
}

func observe(w *env.Writer, o record.PluginObservation) error {
	o.HostSighting = hosts.OwnSighting(w, "hermes", vocab.BasisHostObserved)
	return hosts.ObservePlugin(w, &o)
}

// followCompaction finds the chat behind a session that omh has not seen. A compaction can give a chat a new id at any
// point of a turn, and only Hermes' database says so.
func followCompaction(w *env.Writer) error {
	if w.Session == "" || turn.IsKnown(w.Home, w.Session) {
		return nil
	}
	earlier, _ := statedb.EarlierIDs(w.HermesHome, w.Session) // without a database, this is a new chat
	if len(earlier) == 0 {
		return nil
	}
	for _, session := range earlier {
		if turn.IsKnown(w.Home, session) {
			return turn.Continue(w, session)
		}
	}
	return turn.Continue(w, earlier[0])
}

// warn puts problems into a reply, for Hermes' log. To fail instead would also lose the part that worked.
func warn(reply *record.HookReply, problems ...error) *record.HookReply {
	if reply.Warning != "" {
		problems = append(problems, errors.New(reply.Warning))
	}
	if err := errors.Join(problems...); err != nil {
		reply.Warning = codec.Redact(err.Error())
	}
	return reply
}

// config returns the settings of the calling profile. Hermes runs on its defaults when it cannot read them.
func config(r *env.Reader) hermes.Config {
	settings, _ := hermes.ProcessEnv().ReadConfig(hermes.Home{Dir: r.HermesHome})
	return settings
}
