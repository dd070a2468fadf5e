package goal

import "omh/runtime/kit/env"

// AwaitingReview returns the id of the repository's only open goal if a person could accept its work, or "".
func AwaitingReview(r *env.Reader) string {
	id, err := Resolve(r, "")
	if err != nil {
		return ""
	}
	g, err := Get(r, id)
	if err != nil || g.Work == nil || g.Work.Commit == "" || g.Work.Accepted || g.Work.LandedCommit != "" {
		return ""
	}
	return id
}
