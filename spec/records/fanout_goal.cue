package spec

// Where a goal's work stands after `omh goal run` or `omh goal land`.
#GoalOutcome: {
	schema_version!: "goal_outcome/v1"
	goal_id!:        #ID
	title!:          string
	// The outcome in one line.
	summary!: string
	// The branch that holds the work. After landing, that is the user's own.
	branch?:  string
	commit?:  #Digest
	verdict!: enum.VerifyState
	// True when a person has accepted work that is not verified.
	accepted: bool | *false
	landed:   bool | *false
	// The commits that landed, oldest first.
	commits?: [...string]
	// The sum of what the executors reported, over all rounds.
	cost?: #ExecutorUsage
	units: [...#GoalUnitOutcome]
	// What a person must review.
	findings: [...#Finding]
	notes: [...string]
	next_action: string | *""
}

// One unit of a goal, over all its rounds.
#GoalUnitOutcome: {
	unit_id!:      #ID
	title!:        string
	executor!:     enum.Executor
	run_id!:       #ID
	rounds!:       int
	verification!: enum.UnitVerification
	reason?:       enum.UnitReason
	branch?:       string
	worktree?:     string
	cost?:         #ExecutorUsage
	// What its executor said last.
	last_message?: string
}
