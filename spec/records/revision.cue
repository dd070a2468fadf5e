package spec

// The bookkeeping of a record that several callers change.
#Revision: {
	// Starts at 1 and grows by one with each applied mutation.
	record_revision!: int & >=0
	// The most recent mutations, keyed "<operation>:<mutation id>".
	applied_mutations!: {[string]: #AppliedMutation}
	// The highest revision whose mutation id is no longer kept.
	applied_mutations_floor_revision?: int
} @go(store)

// The proof that lets a retry be recognised.
#AppliedMutation: {
	record_revision!: int & >=1
	operation!:       string
	result_digest!:   string
} @go(store)

// The arguments that guard a change to a record with a revision.
#Guard: {
	// Refuse unless the record is still at this revision.
	expected_revision?: int & >=0
	// Your id for this change; a retry with the same id applies once.
	mutation_id?: #Key
}
