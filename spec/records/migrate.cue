package spec

// What `omh setup --migrate` has done, so that a later run imports only what is left.
#Migration: {
	schema_version!: "omh_migration/v1"
	// Where the old home lies now.
	old_home!: #Path
	// The projects that have approved memory and were not found, each by the digest of its old identity.
	waiting_projects: [...#Digest]
}

stores: Migration: {
	doc:    "The move from the Python oh-my-hermes."
	noun:   "migration record"
	record: "Migration"
	path:   "migration.json"
}
