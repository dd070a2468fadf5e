package spec

skills: "curriculum-design": {
	display:     "omh-curriculum-design"
	description: "Plan a course, lessons or training with assessments"
	category:    "planning"
	role:        "planner"
	family:      "plan_and_decide"
	related: ["materials-package", "research"]
}
