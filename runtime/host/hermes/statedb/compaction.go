package statedb

import "github.com/ncruces/go-sqlite3"

// A subagent and a branch have a parent too, but a compaction ends the parent with a reason of its own.
const earlierIDsQuery = `
	WITH RECURSIVE earlier(id, depth) AS (
		SELECT ?, 0
		UNION ALL
		SELECT parent.id, depth + 1 FROM earlier
		JOIN sessions AS child ON child.id = earlier.id
		JOIN sessions AS parent ON parent.id = child.parent_session_id AND parent.end_reason = 'compression'
		WHERE depth < 16)
	SELECT id FROM earlier WHERE depth > 0 ORDER BY depth`

// EarlierIDs lists the ids that a session had before compactions gave it new ones, the latest first.
func EarlierIDs(hermesHome, session string) ([]string, error) {
	return ask(hermesHome, func(db *sqlite3.Conn) ([]string, error) { return texts(db, earlierIDsQuery, session) })
}
