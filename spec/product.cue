package spec

product: {
	name:        "omh"
	version:     "3.0.0"
	description: "Picks the workflow for a request, hands off coding work, and reports only what was observed."
	// The file in the installed plugin's folder that holds the path of the omh home.
	home_file: "omh-home"
}
