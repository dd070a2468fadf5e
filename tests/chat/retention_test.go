package chat

import (
	"path/filepath"
	"testing"

	"omh/generated/record"
	"omh/generated/registry"
)

func TestGcRemovesFinishedSessionsWithAllThatIsTheirs(t *testing.T) {
	u := newUser(t)
	session := func(message, executor string, presses ...string) record.WrapperSession {
		var result record.SessionResult
		u.JSON(&result, "chat", "session", "start", "--executor", executor, message)
		for _, action := range presses {
			u.JSON(&result, "chat", "session", "act", result.Session.SessionID, action)
		}
		return result.Session
	}
	toVerified := func(send string) []string {
		return []string{"accept_plan", send, "record_executor_completed", "record_verification_passed"}
	}
	withRun := session("fix the crash on an empty cart", "codex", toVerified("send_to_executor")...)
	prompted := session("fix the crash on a full cart", "claude-code",
		append(toVerified("open_executor_session"), "record_review_passed", "record_ci_not_required")...)
	cancelled := session(loginBug, "codex", "cancel")
	stopped := session("fix the crash on a lost cart", "codex", "accept_plan", "send_to_executor",
		"record_executor_failed")
	written := session("fix the crash on an old cart", "codex", "cancel")
	u.Write(filepath.Join(registry.WrapperSessions.Dir(u.Store()), written.SessionID, "notes.txt"), "mine")
	asked := u.interact(map[string]string{"message": twelveFiles})
	u.slash("revoke " + asked.ChatResponse.State.ApprovalCode)
	u.slash("deny " + asked.ChatResponse.State.ApprovalCode)
	u.OK("chat", "session", "cancel", asked.SessionID)

	var report record.RetentionReport
	if u.JSON(&report, "gc", "--apply", "--json"); report.RemovedCount != 0 {
		t.Fatalf("removed what is not old: %+v", report.Eligible)
	}
	u.Env = append(u.Env, "OMH_NOW=2099-01-01T00:00:00Z")
	u.OK("gc", "--apply")
	for _, id := range []string{withRun.SessionID, prompted.SessionID, cancelled.SessionID, asked.SessionID} {
		if registry.WrapperSessions.Has(u.Store(), id) || registry.ApprovalReceipts.Has(u.Store(), id) {
			t.Errorf("%s is still there", id)
		}
	}
	if registry.Runs.Has(u.Store(), withRun.CurrentRunID) ||
		registry.ApprovalRequests.Has(u.Store(), asked.ChatResponse.State.ApprovalCode) {
		t.Error("a run or an approval code outlived its session")
	}
	u.OK("chat", "session", "status", written.SessionID)
	u.OK("chat", "session", "act", stopped.SessionID, "send_to_executor")
	u.OK("runtime", "validate")
}
