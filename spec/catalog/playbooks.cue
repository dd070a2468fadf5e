package spec

import "strings"

// One step of a playbook.
#PlaybookStage: {
	skill!:   #ID
	purpose!: #Summary
}

// A path through several skills for a situation that keeps coming up.
#Playbook: {
	id!:      #ID
	title!:   #Summary
	summary!: #Summary
	stages: [...#PlaybookStage]
	// A request for one of these skills suggests the playbook.
	suggested_by: [...#ID]
}

playbooks: [ID=string]: {
	id:    ID
	title: strings.ToUpper(strings.SliceRunes(ID, 0, 1)) + strings.Replace(strings.SliceRunes(ID, 1, len(ID)), "-", " ", -1)
}

playbooks: {
	"request-to-handoff": {
		summary: "Give any request an owner and a next step"
		stages: [
			{skill: _skill["oh-my-hermes"], purpose: "Find the workflow that fits"},
			{skill: _skill.plan, purpose: "Agree the scope and the checks"},
			{skill: _skill.maestro, purpose: "Hand any coding to an executor"},
		]
		suggested_by: [_skill["oh-my-hermes"], _skill.maestro]
	}
	"safe-feature-change": {
		summary: "Plan a change, then code, review and verify it"
		stages: [
			{skill: _skill.plan, purpose: "Agree the scope and the checks"},
			{skill: _skill.implement, purpose: "Make the change with its tests"},
			{skill: _skill["code-review"], purpose: "Review the diff"},
			{skill: _skill["verification-gate"], purpose: "Run the checks on the final code"},
		]
		suggested_by: [_skill.implement, _skill.backend, _skill.frontend, _skill["refactor-plan"], _skill.ralplan, _skill.debug, _skill["ai-slop-cleaner"], _skill["llm-app-dev"], _skill.ultraperf]
	}
	"source-backed-research": {
		summary: "Gather cited evidence before planning"
		stages: [
			{skill: _skill["source-finder"], purpose: "Find the primary sources"},
			{skill: _skill.research, purpose: "Read them and weigh what they say"},
			{skill: _skill.plan, purpose: "Plan from the findings"},
		]
		suggested_by: [_skill.research, _skill["web-research"], _skill["source-finder"], _skill["paper-learning"]]
	}
	"research-to-strategy-brief": {
		summary: "Turn research into a decision document"
		stages: [
			{skill: _skill.research, purpose: "Gather evidence for each option"},
			{skill: _skill["strategy-brief"], purpose: "Compare the options and recommend one"},
		]
		suggested_by: [_skill["strategy-brief"]]
	}
	"meeting-prep-to-record": {
		summary: "An agenda beforehand and a record afterwards"
		stages: [
			{skill: _skill["meeting-brief"], purpose: "Write the agenda, and later the minutes"},
			{skill: _skill["memory-new"], purpose: "Keep the decisions"},
		]
		suggested_by: [_skill["meeting-brief"]]
	}
	"weekly-ops-review": {
		summary: "The week's status, risks and follow-ups"
		stages: [
			{skill: _skill["data-analysis"], purpose: "Compare the figures with last week's"},
			{skill: _skill["ops-review"], purpose: "Name the risks and their owners"},
		]
		suggested_by: [_skill["ops-review"]]
	}
	"scheduled-ops-blueprint": {
		summary: "A recurring job with delivery and quiet rules"
		stages: [
			{skill: _skill["toolbelt-readiness"], purpose: "Check that the job can reach what it needs"},
			{skill: _skill["automation-blueprint"], purpose: "Set the schedule and watch one run"},
		]
		suggested_by: [_skill["automation-blueprint"]]
	}
	"operating-rhythm-history": {
		summary: "A running history of meetings, sprints and retros"
		stages: [
			{skill: _skill["meeting-brief"], purpose: "Record each meeting and carry its actions over"},
			{skill: _skill.wiki, purpose: "File the records where they can be found"},
		]
		suggested_by: [_skill.wiki]
	}
	"materials-processing": {
		summary: "Produce office documents and check them"
		stages: [
			{skill: _skill["materials-package"], purpose: "Build the document, deck or sheet"},
			{skill: _skill["visual-qa"], purpose: "Look at every rendered page"},
		]
		suggested_by: [_skill["materials-package"]]
	}
	"reliability-incident-review": {
		summary: "From an incident to its postmortem and follow-up"
		stages: [
			{skill: _skill["live-incident-response"], purpose: "Restore service and keep a timeline"},
			{skill: _skill["reliability-review"], purpose: "Find the causes and the cost to the SLO"},
			{skill: _skill.plan, purpose: "Plan the fixes"},
		]
		suggested_by: [_skill["reliability-review"], _skill["live-incident-response"]]
	}
	"market-scan-to-strategy": {
		summary: "Turn a scan of competitors into a strategy"
		stages: [
			{skill: _skill["research-brief"], purpose: "Map the market and the competitors"},
			{skill: _skill["strategy-brief"], purpose: "Choose a position"},
		]
		suggested_by: [_skill["research-brief"]]
	}
	"deep-interview-to-plan": {
		summary: "Question a vague goal, then plan it"
		stages: [
			{skill: _skill["deep-interview"], purpose: "Ask until the goal can be tested"},
			{skill: _skill.plan, purpose: "Break it into steps"},
		]
		suggested_by: [_skill["deep-interview"], _skill.plan, _skill["product-brief"], _skill.context]
	}
	"local-pipeline-buildout": {
		summary: "Design a repeatable path from chat to review"
		stages: [
			{skill: _skill["workspace-audit"], purpose: "List the agents and tools that are there"},
			{skill: _skill.plan, purpose: "Give each stage an owner and a check"},
			{skill: _skill["automation-blueprint"], purpose: "Automate the stages that repeat"},
		]
		suggested_by: [_skill["workspace-audit"]]
	}
	"release-readiness-review": {
		summary: "Review, QA and checks before shipping"
		stages: [
			{skill: _skill["code-review"], purpose: "Review what the release changes"},
			{skill: _skill.ultraqa, purpose: "Try to break it"},
			{skill: _skill["production-audit"], purpose: "Check operations, docs and rollback"},
			{skill: _skill["verification-gate"], purpose: "Run the checks on the release commit"},
		]
		suggested_by: [_skill["production-audit"], _skill["verification-gate"], _skill["code-review"], _skill.ultraqa, _skill["security-safety-review"]]
	}

	// These situations are one skill's whole job, so the playbook is derived from the skill.
	for name in [
		"feedback-triage", "research-department", "deploy-and-monitor", "github-event-ops", "agent-board", "memory-new", "memory-sync",
		"img-summary", "toolbelt-readiness", "ops-observability-card", "ultrawork", "agent-ops-review", "workflow-learning",
	] {
		(name): {
			summary: skills[name].description
			stages: [{skill: name, purpose: summary}]
			suggested_by: [name]
		}
	}
}

tables: Playbooks: {
	doc:     "Every playbook. The first suits any request."
	row:     "Playbook"
	package: "catalog"
	rows: [for playbook in playbooks {playbook}]
}
