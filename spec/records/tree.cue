package spec

// What omh has learnt about one working tree from the commands that ran in it.
#TreeMemory: {
	schema_version!: "working_tree/v1"
	root!:           #Path
	// What commands created, such as caches. An entry that ends in a slash is a folder.
	byproducts: [...#Path]
	// The object ids of large files that git has not staged, by a hash of their path, size and time.
	large_files?: {[string]: #Digest}
	// Oldest first.
	aliases: [...#TreeAlias]
}

// Keeps a tree's fingerprint when its by-products are committed as they stand.
#TreeAlias: {
	with_byproducts!: #Digest
	fingerprint!:     #Digest
}

stores: TreeMemories: {
	doc:    "The by-products of each working tree in which a command was recorded."
	noun:   "working tree record"
	record: "TreeMemory"
	path:   "trees/*/tree.json"
}

// A file that differs from when evidence was recorded.
#ChangedFile: {
	// added, modified or deleted.
	change!: #ID
	path!:   #Summary
}
