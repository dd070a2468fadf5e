package spec

// One choice of a button.
#ActionOption: {
	value!: string
	label!: string
}

// What to send back with a press.
#ActionPayload: {
	session_id!: #ID
	// Absent for a button that changes nothing.
	expected_revision?: int
}

// A button. Pressing it is `omh chat session act <session_id> <id>`.
#CardAction: {
	id!:      enum.ChatAction
	label!:   string
	style!:   enum.ButtonStyle
	enabled!: bool
	// Absent when it needs nothing.
	input?:    enum.ActionInput
	question?: string
	options?: [...#ActionOption]
	payload?: #ActionPayload
}

// The state behind a card.
#CardState: {
	phase!:                     enum.SessionStatus
	next_action!:               enum.ChatNextAction
	thread_key!:                string
	selected_workflow?:         string
	selected_executor_profile?: enum.Executor
	executor_choice_required?:  bool
	work_owner_mode?:           enum.WorkOwnerMode
	dispatchable?:              bool
	approval_code?:             string
}

// Which workflow a card comes from, and the most that can be claimed.
#UsageTrace: {
	visible_prefix!:    string
	selected_workflow!: string
	selected_harness!:  string
	evidence_state!:    enum.Claim
}

// How long a post may be.
#Chunking: {
	max_recommended_chars!: int
	hard_limit_chars!:      int
}

// One part of a card's body, for a platform that takes blocks.
#BodyBlock: {
	type!: enum.BodyBlockType
	text!: string
}

// A card as one platform takes it.
#MessengerRendering: {
	render_profile!: enum.RenderProfile
	first_line!:     string
	// The first line and the body.
	body_text!: string
	// The same as posts: each fits the platform, and closes the code block that it opens.
	chunked_body_texts: [...string]
	// Empty, since those are all the posts.
	follow_up_texts: [...string]
	body_blocks: [...#BodyBlock]
	chunking!: #Chunking
}

// A card that is ready to post.
#ChatResponse: {
	schema_version!: "chat_response/v1"
	kind!:           enum.CardKind
	headline!:       string
	plain_headline!: string
	body!:           string
	visibility!:     "thread"
	actions: [...#CardAction]
	state!: #CardState
	// A model is given neither of these.
	usage_trace?:         #UsageTrace
	messenger_rendering?: #MessengerRendering
}

// Work that the wrapper must now pass on.
#Forward: {
	to!: enum.Executor
	// Put the user's request in place of {message}.
	prompt_template!: string
	folder!:          string
}

// What a command asks of the wrapper besides posting the card.
#Outcome: {
	forward?: #Forward
	// Why the work could not be sent, for whoever runs the bot.
	reason?: string
	// The prompt with the message in it, with --include-message. The text view also has one that was asked for or sent.
	prompt?: string
}

// The answer to one chat message.
#ChatInteraction: {
	schema_version!:  "chat_interaction/v1"
	source!:          enum.Source
	source_metadata!: #SourceMetadata
	thread_key!:      string
	// Absent when there is nothing to press.
	session_id?:       #ID
	message_sha256!:   string
	message_length!:   int
	redaction_policy!: "metadata_only"
	mode!:             enum.CardMode
	next_action!:      enum.ChatNextAction
	// What must not be said yet.
	overclaim_guard: [...string]
	chat_response!: #ChatResponse
	#Outcome

	// What a model should do with this answer.
	instruction?: string
	route?:       #Route
	plan?:        #HermesPlan
	delegation?:  #PreparedCoding
	status?:      #DelegatedStatus
	status_card?: #StatusCard
}
