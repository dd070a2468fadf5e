package spec

// What omh has learnt about one working tree from the commands that ran in it.
#TreeMemory: {
	schema_version!: "working_tree/v2"
	root!:           #Path
	// The files that commands write, in order. An entry that ends in a slash is a tool's own folder, such as node_modules.
	byproducts: [...#Path]
	// Untracked source and data files that appeared while a command ran. A data file that a later one rewrites is a by-product.
	appeared?: [...#Path]
	// Oldest first.
	aliases: [...#TreeAlias]
}

migrations: TreeMemory: [{from: "working_tree/v1", remove: ["large_files"]}]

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
	// A member of FileChange: added, modified or deleted.
	change!: #ID
	path!:   #Summary
}
