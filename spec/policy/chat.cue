package spec

import "list"

limits: {
	QuotedChars: {doc: "How many characters of a request or a report a chat card repeats.", value: 300}
	CardLines: {doc: "How many files, checks or workflows a card lists. An approval lists every file.", value: 10}
	SessionHistory: {doc: "How many of a session's latest events and observations are shown.", value: 15}
	ApprovalCodeChars: {doc: "The length of the code that a person types to answer an approval.", value: 8}
}

// One message in every language, in the order of the vocabulary Language.
#Translations: {
	phrase!: enum.Phrase
	texts: [...string]
}

tables: ChatCopy: {
	doc: "The chat copy, from spec/messages."
	row: "Translations"
	key: "phrase"
	rows: [for key, _ in messages.en {
		phrase: key
		texts: [for language, _ in vocab.Language.members if messages[language][key] != _|_ {messages[language][key]}]
	}]
}

// How long a post may be on one platform, in UTF-16 units.
#PostLimit: {
	source!: enum.Source
	#Chunking
	profile!: enum.RenderProfile
	// One bot there serves many chats, which may send the same words.
	many_chats: bool | *false
}

tables: PostLimits: {
	doc: "Each platform's length of a post, and the Markdown that it gets unless told otherwise."
	row: "PostLimit"
	key: "source"
	rows: [
		for s, n in {discord: 1700, slack: 2700, telegram: 3700} {source: s, max_recommended_chars: n, hard_limit_chars: n + 200, profile: "limited_markdown", many_chats: true},
		for s in ["generic", "hermes", "github"] {source: s, max_recommended_chars: 1600, hard_limit_chars: 1800, profile: "rich_markdown"},
	]
}

_undecided: ["plan_presented", "plan_accepted"]
_prepared: ["handoff_prepared", "prompt_handoff_prepared", "runtime_handoff_prepared"]

// The executor has had the work, and can be given it again.
_returned: ["executor_stopped", "awaiting_verification", "awaiting_review", "awaiting_ci"]
_done: ["reported_complete", "verified"]
_sendable: list.Concat([_prepared, _returned])
_underWay: list.Concat([["running"], _returned, _done, ["awaiting_merge"]])
_unsent: list.Concat([
	["clarifying", "routed"], _undecided,
	["revision_requested", "executor_choice_required", "executor_selected", "approval_required", "handoff_denied"], _prepared,
])

machines: ChatSession: {
	doc:     "A conversation. Its buttons are the transitions out of its state, in this order. A report leads where the journal then says, which is usually the state named here."
	noun:    "chat session"
	states:  "SessionStatus"
	events:  "SessionEvent"
	initial: "reading"
	final: ["forwarded", "merged", "cancelled"]
	transitions: [
		{from: ["reading"], on: "found_question", to: "clarifying"},
		{from: ["reading", "plan_accepted"], on: "found_route", to: "routed"},
		{from: ["reading"], on: "found_plan", to: "plan_presented"},
		{from: ["routed"], on: "dispatch_to_workflow", to: "forwarded"},
		{from: ["clarifying"], on: "choose_skill", to: "reading"},
		{from: ["clarifying", "routed", "revision_requested", "handoff_denied"], on: "answer:clarify", to: "reading"},
		{from: ["revision_requested"], on: "present_plan", to: "plan_presented"},
		{from: ["plan_presented"], on: "accept_plan", to: "plan_accepted"},
		{from: ["plan_accepted"], on: "needs_executor", to: "executor_choice_required"},

		{from: list.Concat([["plan_accepted", "executor_selected", "handoff_denied"], _sendable]), on: "prepare_handoff", to: "preparing"},
		{from: ["approval_required"], on: "confirm_risky_action", to: "preparing"},
		{from: ["preparing"], on: "withheld", to: "approval_required"},
		{from: ["preparing"], on: "denied", to: "handoff_denied"},
		{from: ["preparing"], on: "cleared_run", to: "handoff_prepared"},
		{from: ["preparing"], on: "cleared_prompt", to: "prompt_handoff_prepared"},
		{from: ["preparing"], on: "cleared_runtime", to: "runtime_handoff_prepared"},

		for result in ["completed", "blocked", "failed", "cancelled"] {
			from: ["running"], on: "record_executor_\(result)"
			to: [if result == "completed" {"awaiting_verification"}, "executor_stopped"][0]
		},
		{from: ["awaiting_verification"], on: "ask_hermes_verify", to: "awaiting_verification"},
		{from: ["awaiting_verification"], on: "record_verification_passed", to: "reported_complete"},
		{from: ["awaiting_verification"], on: "record_verification_failed", to: "awaiting_verification"},
		{from: list.Concat([_done, ["awaiting_merge"]]), on: "record_merged", to: "merged"},
		{from: list.Concat([_done, ["awaiting_review"]]), on: "record_review_passed", to: "awaiting_ci"},
		{from: list.Concat([_done, ["awaiting_review"]]), on: "record_review_failed", to: "awaiting_review"},
		{from: ["awaiting_ci"], on: "record_ci_passed", to: "awaiting_merge"},
		{from: ["awaiting_ci"], on: "record_ci_failed", to: "awaiting_ci"},
		{from: ["awaiting_ci"], on: "record_ci_not_required", to: "verified"},

		for show in ["show_prompt_handoff", "show_runtime_handoff"] for state in _sendable {from: [state], on: show, to: state},
		for send in ["send_to_executor", "open_executor_session", "start_runtime"] {from: _sendable, on: send, to: "running"},
		{from: list.Concat([_prepared, ["running"]]), on: "attach_executor_session", to: "running"},
		{
			from: list.Concat([_undecided, ["executor_choice_required", "executor_selected", "approval_required"], _sendable])
			on: "choose_executor", to: "executor_selected"
		},
		{from: _undecided, on: "revise_plan", to: "revision_requested"},
		for state in _underWay {from: [state], on: "show_status", to: state},
		{from: list.Concat([_unsent, _underWay]), on: "cancel", to: "cancelled"},
	]
}

// How a button looks, and what it reports.
#ChatButton: {
	action!: enum.ChatAction
	event!:  enum.SessionEvent
	label!:  enum.Phrase
	style:   enum.ButtonStyle | *"secondary"
	input:   enum.ActionInput | *"none"
	// The question that its text answers.
	question?: enum.Phrase
	// It is only for work that is owned in this way.
	owner_mode?: enum.WorkOwnerMode
	// It records a dispatch.
	sends: bool | *false
	// It changes nothing, so it is good at any revision.
	shows: bool | *false
	// The step that it reports on, and its verdict.
	step?:    enum.RunStep
	verdict?: enum.ObservationStatus
}

tables: ChatButtons: {
	doc: "Every button."
	row: "ChatButton"
	key: "action"
	rows: [for button in _buttons {button, event: button.action}]
}

_buttons: [
	{action: "answer:clarify", label: "do_answer", input: "text", question: "what_outcome"},
	{action: "choose_skill", label: "do_choose_skill", style: "primary", input: "choice"},
	{action: "dispatch_to_workflow", label: "do_start", style: "primary"},
	{action: "present_plan", label: "do_keep_plan"},
	{action: "accept_plan", label: "do_accept", style: "primary"},
	{action: "revise_plan", label: "do_revise"},
	{action: "choose_executor", label: "do_choose_executor", input: "choice"},
	{action: "prepare_handoff", label: "do_prepare", style: "primary"},
	{action: "confirm_risky_action", label: "do_confirm", style: "primary"},
	{action: "send_to_executor", label: "do_send", style: "primary", owner_mode: "external_executor", sends: true},
	{action: "open_executor_session", label: "do_passed_on", style: "primary", owner_mode: "prompt_only_handoff", sends: true},
	{action: "start_runtime", label: "do_send", style: "primary", owner_mode: "runtime_handoff", sends: true},
	{action: "show_prompt_handoff", label: "do_show_prompt", owner_mode: "prompt_only_handoff", shows: true},
	{action: "show_runtime_handoff", label: "do_show_prompt", owner_mode: "runtime_handoff", shows: true},
	{action: "attach_executor_session", label: "do_attach", input: "text", question: "ask_session", sends: true},
	{action: "record_executor_completed", label: "do_completed", style: "primary", step: "worker_result", verdict: "observed"},
	{action: "record_executor_blocked", label: "do_blocked", step: "worker_result", verdict: "blocked"},
	{action: "record_executor_failed", label: "do_failed", step: "worker_result", verdict: "failed"},
	{action: "record_executor_cancelled", label: "do_stopped", step: "worker_result", verdict: "cancelled"},
	{action: "ask_hermes_verify", label: "do_verify", style: "primary"},
	{action: "record_verification_passed", label: "do_checks_passed", step: "verification", verdict: "observed"},
	{action: "record_verification_failed", label: "do_checks_failed", step: "verification", verdict: "failed"},
	{action: "record_review_passed", label: "do_review_passed", step: "review", verdict: "observed"},
	{action: "record_review_failed", label: "do_review_failed", step: "review", verdict: "failed"},
	{action: "record_ci_passed", label: "do_ci_passed", step: "ci", verdict: "observed"},
	{action: "record_ci_failed", label: "do_ci_failed", step: "ci", verdict: "failed"},
	{action: "record_ci_not_required", label: "do_no_ci", step: "ci", verdict: "not_required"},
	{action: "record_merged", label: "do_merged", style: "primary", input: "text", question: "ask_commit", step: "merge", verdict: "observed"},
	{action: "show_status", label: "do_refresh", shows: true},
	{action: "cancel", label: "do_cancel", style: "danger"},
]

// The card of one state.
#ChatCard: {
	state!:    enum.SessionStatus
	headline!: enum.Phrase
	kind:      enum.CardKind | *"status"
	mode:      enum.CardMode | *"status"
	// Without one, it is the journal's.
	next_action?: enum.ChatNextAction
	// The journal's next actions that put a session in this state.
	awaits: [...enum.StatusNextAction]
}

tables: ChatCards: {
	doc:     "The card of each state that a session can rest in."
	row:     "ChatCard"
	key:     "state"
	partial: true
	rows: [
		{state: "clarifying", headline: "clarifying", kind: "clarification", mode: "clarify", next_action: "answer_clarification"},
		{state: "routed", headline: "routed", kind: "ack", mode: "route", next_action: "dispatch_to_workflow"},
		{state: "forwarded", headline: "forwarded", kind: "ack", mode: "route", next_action: "forwarded"},
		for s, next in {plan_presented: "accept_or_revise_plan", plan_accepted: "prepare_handoff", revision_requested: "revise_plan"} {
			state: s, headline: s, kind: "plan", mode: "plan", next_action: next
		},
		for row in [
			{state: "executor_choice_required", headline: "executor_choice", next_action: "choose_executor"},
			{state: "executor_selected", headline: "executor_selected", next_action: "prepare_handoff"},
			{state: "approval_required", headline: "approval_required", next_action: "confirm_risky_action"},
			{state: "handoff_denied", headline: "handoff_denied", next_action: "answer_clarification"},
			{state: "handoff_prepared", headline: "prepared", next_action: "send_to_executor"},
			{state: "prompt_handoff_prepared", headline: "prepared", next_action: "show_prompt_handoff"},
			{state: "runtime_handoff_prepared", headline: "prepared", next_action: "show_runtime_handoff"},
		] {row, kind: "handoff", mode: "delegate"},
		for s, actions in {
			running: ["wait_for_executor_evidence", "record_harness_step"]
			executor_stopped: ["surface_executor_blocker", "surface_executor_cancellation"]
			awaiting_verification: ["record_verification_evidence"]
			reported_complete: ["report_completion_with_evidence"]
			verified: ["report_completion_with_evidence"]
			awaiting_review: ["record_review_evidence", "surface_review_blocker"]
			awaiting_ci: ["record_ci_evidence", "surface_ci_blocker"]
			awaiting_merge: ["record_merge_readiness", "surface_merge_blocker", "report_merge_ready"]
			merged: ["report_merged"]
		} {state: s, headline: s, awaits: actions},
		{state: "cancelled", headline: "cancelled", kind: "cancellation", next_action: "cancelled"},
	]
}

// What a card calls a step.
#StepPhrase: {
	step!:   #ID
	phrase!: enum.Phrase
}

tables: StepPhrases: {
	doc: "The name of each step of a status card or a briefing."
	row: "StepPhrase"
	key: "step"
	rows: [
		for id, _ in vocab.Step.members {step: id, phrase: "step_\(id)"},
		for id in ["plan", "workspace_isolation", "dispatch"] {step: id, phrase: "step_\(id)"},
		{step: "executor_result", phrase: "step_execution"},
	]
}

// What a card calls the state of a step.
#StepStatePhrase: {
	state!:  enum.StepState
	phrase!: enum.Phrase
}

tables: StepStatePhrases: {
	doc: "The name of each state of a step."
	row: "StepStatePhrase"
	key: "state"
	rows: [for id, _ in vocab.StepState.members {state: id, phrase: "state_\(id)"}]
}

// What a card calls a basis.
#BasisPhrase: {
	basis!:  enum.Basis
	phrase!: enum.Phrase
}

tables: BasisPhrases: {
	doc: "The name of each basis."
	row: "BasisPhrase"
	key: "basis"
	rows: [for id, _ in vocab.Basis.members {basis: id, phrase: "basis_\(id)"}]
}
