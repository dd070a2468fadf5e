package spec

product: {
	name:        "omh"
	version:     "3.1.0"
	description: "Says whether an agent's work is really done, brings the right skill or memory, and turns a request into a branch."
	// The file in the installed plugin's folder that holds the path of the omh home.
	home_file: "omh-home"
}
