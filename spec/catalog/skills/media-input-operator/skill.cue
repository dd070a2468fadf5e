package spec

skills: "media-input-operator": {
	display:     "omh-media-input"
	description: "Transcribe or sum up a recording, video or screenshot"
	category:    "media"
	role:        "guide"
	family:      "learn_and_gather"
	next_action: "prepare_media_input_card"
	related: ["meeting-brief", "paper-learning"]
}
