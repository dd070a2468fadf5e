package spec

upgrades: {
	OneRun: {
		doc:  "A session's journal, handoff and progress, and the receipts, move into the journals of runs."
		test: "tests/upgrade TestSessionsAndRunsAreCarriedOn"
		covers: [
			for path in [
				"runtime/journal/external_effect_receipts/*.jsonl",
				"runtime/runs/*/executor_progress.json",
				"runtime/wrapper_sessions/*/coding_delegation.json",
				"runtime/wrapper_sessions/*/executor_progress.json",
				"runtime/wrapper_sessions/*/runtime_observations.jsonl",
			] {"stored file \(path)"},
		]
	}
	FailureNotes: {
		doc:  "These files only noted that another record could not be written. They stay where they are, and nothing reads them."
		test: "tests/upgrade TestWhatCannotBeReadIsKept"
		covers: [
			for ledger in ["approval", "blocked_work", "external_effect", "workspace_binding"] {
				"stored file runtime/journal/\(ledger)_mint_failures.jsonl"
			},
		]
	}
	WiderRules: {
		doc:  "Two rules are about events that 3.0.0 did not have. The third asks less than the rule that it replaces."
		test: "tests/records TestStoredFormatsOpen"
		covers: [
			#"rule "When event is harness_step_reported, step is required." of stored file runtime/runs/*/events.jsonl"#,
			#"rule "When event is progress_reported, progress is required." of stored file runtime/runs/*/events.jsonl"#,
			#"rule "When status is prompt_handoff_prepared or runtime_handoff_prepared, task is required." of stored file runtime/wrapper_sessions/*/session.json"#,
		]
	}
	UnusedDenials: {
		doc:  "The words that are gone belonged to rules which no handoff could break, so no stored denial has them."
		test: "tests/records TestStoredFormatsOpen"
		covers: [
			for key in ["axis", "reason_code"] {"key action_gate.denial.\(key) of stored file runtime/runs/*/coding_delegation.json"},
			for key in ["axis", "reason_code"] {"key denial.\(key) of stored file runtime/wrapper_sessions/*/session.json"},
		]
	}
}
