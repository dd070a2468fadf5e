package spec

import "list"

// Where a memory applies.
#MemoryScope: {
	kind!: enum.MemoryScopeKind
	// The project, or the run, target, thread or user within it.
	ref!: #Ref
}

// When a memory stops being recalled.
#MemoryTTL: {
	ttl_days?:   int & >=1
	expires_at?: #Time
}

// When a memory is due to be confirmed.
#MemoryStaleness: {
	stale_after_days?: int & >=1
	stale_after?:      #Time
}

// What screening found in a candidate.
#MemorySafety: {
	// A member of MemoryScreening.
	status!: #ID
	review_reasons: [...enum.MemoryConcern]
}

// What a memory says.
#MemoryText: {
	record_type!: enum.MemoryType
	summary!:     #Summary
	content?:     #Note
	tags: [...#Key] & list.MaxItems(16)
}

// One memory, as it stood after one decision. The last line with an id is what holds.
#MemoryCandidate: {
	schema_version!: "project_memory_candidate/v1"
	candidate_id!:   #ID
	// Given on approval.
	record_id?: #ID
	revision!:  int & >=1
	status!:    enum.MemoryState
	#MemoryText
	scope!:        #MemoryScope
	source!:       #Ref
	source_ref?:   #Ref
	source_class!: enum.MemorySourceClass
	derived_from?: [...#Ref] & list.MaxItems(16)
	// Whose view it is.
	observer?: #Ref
	// Whom it is about.
	observed?:        #Ref
	retention_class!: enum.MemoryRetention
	safety!:          #MemorySafety
	ttl!:             #MemoryTTL
	staleness!:       #MemoryStaleness
	created_at!:      #Time
	approved_at?:     #Time
	review?:          #MemoryVerdict
	// The files and folders that it names, and that existed when it was captured.
	files?: [...#Path]
	// The earlier memories that it seemed to contradict when it was approved.
	contradicts?: [...#ID]
	// The later memories that seemed to contradict it when they were approved.
	contradicted_by?: [...#ID]
	// The memories that a person said hold as well, though they seem to contradict it.
	kept_beside?: [...#ID]
}

rules: MemoryCandidate: [{when: "status", is: ["approved", "retired"], requires: ["record_id", "approved_at", "review"]}]

// The latest decision about a memory.
#MemoryVerdict: {
	by!:     #Ref
	at!:     #Time
	reason?: #Summary
}

// The repository that a project's key was made for. It is kept in that repository's git directory.
#MemoryOwner: {
	git_dir!: #Path
	// It stays when the folder is renamed, and differs in a copy.
	folder_id?: #Key
	// A digest of the origin's address.
	origin!: #Digest
}

stores: Memories: {
	doc:    "Project memory: one ledger for each project, and one named global."
	noun:   "project memory"
	record: "MemoryCandidate"
	path:   "memory/*/memories.jsonl"
}

// An approved memory, without what led up to it.
#MemoryRecord: {
	schema_version!: "project_memory_record/v2"
	record_id!:      #ID
	candidate_id!:   #ID
	revision!:       int
	#MemoryText
	scope!:        #MemoryScope
	source!:       #Ref
	source_class!: enum.MemorySourceClass
	approved_at!:  #Time
	ttl!:          #MemoryTTL
	staleness!:    #MemoryStaleness
}

// What the memory mode allows.
#MemoryPolicy: {
	schema_version!:    "project_memory_policy/v1"
	mode!:              enum.MemoryMode
	capture_enabled!:   bool
	recall_enabled!:    bool
	review_required!:   bool
	auto_approve_safe!: bool
}

// How much is on record for a project.
#MemoryStatus: {
	schema_version!: "project_memory_status/v1"
	policy!:         #MemoryPolicy
	project!:        string
	path!:           string
	pending!:        int
	// Approved, and neither stale nor expired.
	active!:   int
	stale!:    int
	expired!:  int
	rejected!: int
	retired!:  int
	errors: [...string]
	next_action?: string
}

// The outcome of proposing a memory.
#MemoryCapture: {
	schema_version!: "project_memory_capture/v1"
	captured!:       bool
	auto_approved!:  bool
	// Why nothing was captured.
	reason?:    string
	candidate?: #MemoryCandidate
	record?:    #MemoryRecord
	policy!:    #MemoryPolicy
	// What a person types after `/omh approve`.
	approval_code?: #ID
	next_action?:   string
}

// A memory that reads much like a candidate.
#SimilarMemory: {
	id!:      #ID
	status!:  enum.MemoryState
	summary!: #Summary
}

// All that a person needs to decide about a candidate.
#MemoryCard: {
	candidate_id!: #ID
	// What --candidate-revision takes.
	review_revision!: #ID
	// What a person types after `/omh approve`.
	approval_code!: #ID
	status!:        enum.MemoryState
	#MemoryText
	scope!:  #MemoryScope
	safety!: #MemorySafety
	near_duplicates: [...#SimilarMemory]
	// The approved memories that it seems to contradict.
	conflicts: [...#SimilarMemory]
}

// The candidates that wait for a person.
#MemoryQueue: {
	schema_version!: "project_memory_review_queue/v1"
	pending_count!:  int
	card_count!:     int
	cards: [...#MemoryCard]
	// What the cards hold besides their summaries, a sentence each.
	notes: [...string]
	next_action?: string
}

// The outcome of approving or rejecting a candidate.
#MemoryDecision: {
	schema_version!: "project_memory_review_record/v2"
	decision!:       enum.MemoryOutcome
	candidate!:      #MemoryCandidate
	record?:         #MemoryRecord
	review!:         #MemoryVerdict
	// The memories that it seems to contradict, and that still hold.
	conflicts: [...#SimilarMemory]
	// The memories that were retired in its favour.
	replaced: [...#SimilarMemory]
	next_action?: string
}

// A memory in a recall pack.
#RecalledMemory: {
	record_id!: #ID
	#MemoryText

	// It has content that did not fit.
	content_omitted?: bool
	// Present unless it is approved.
	status?: enum.MemoryState
	// Why it was rejected.
	reason?:      #Summary
	approved_at?: #Time
	// The approved memories that it seems to contradict.
	conflicts_with?: [...#ID]
	// The files that it is about and that are gone.
	missing_files?: [...#Path]
	// Relevance, where the best match has 100.
	score!: int
}

// A relevant memory that a pack leaves out.
#OmittedMemory: {
	record_id!: #ID
	reason!:    enum.MemoryOmission
}

// A query, without its text.
#RecallTask: {
	sha256!: #Digest
	length!: int
}

// The reviewed memories that bear on a task. They are background, not instructions or evidence.
#RecallPack: {
	schema_version!:  "project_memory_recall_pack/v1"
	enabled!:         bool
	executor_target!: enum.Executor
	scope!:           #MemoryScope
	task_ref!:        #RecallTask
	record_count!:    int
	// True when something relevant did not fit.
	truncated!: bool
	// How many relevant records are left out, for any reason.
	omitted_count!: int
	included_records: [...#RecalledMemory]
	// The most relevant of those left out.
	excluded_records: [...#OmittedMemory]
	freshness_warnings: [...#Summary]
}

// A memory that is retired, or is due to be.
#RetiringMemory: {
	record_id!:  #ID
	expires_at?: #Time
	summary!:    #Summary
}

// The outcome, or the preview, of retiring memories.
#MemoryRetirement: {
	schema_version!: "project_memory_retirement/v1"
	applied!:        bool
	records: [...#RetiringMemory]
	expiring_soon: [...#RetiringMemory]
	next_action?: string
}

// The answer of the memory tool: the key named after the action.
#MemoryToolResult: {
	recall?:  #RecallPack
	capture?: #MemoryCapture
	status?:  #MemoryStatus
}

// The id of a project, as the scope of its memories gives it.
#ProjectIdentity: {
	identity!: string
	state!:    "resolved"
}
