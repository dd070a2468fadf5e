// Package statedb reads the sessions in Hermes' state.db, and adds no file beside it.
package statedb

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"omh/runtime/kit/disk"
)

const busyTimeout = time.Second

// Sessions sums up the sessions that Hermes lists: no subagents, and none archived or hidden.
type Sessions struct {
	Total, Open, Live int
	Model             string    // of the live session that was active last
	LastStart         time.Time // of the latest that does not continue another
}

// Path returns the database of a Hermes home.
func Path(hermesHome string) string { return filepath.Join(hermesHome, "state.db") }

// Read counts an open session as live if it was active since some time.
// Without a database, the error is fs.ErrNotExist.
func Read(hermesHome string, since time.Time) (Sessions, error) {
	return ask(hermesHome, func(db *sqlite3.Conn) (Sessions, error) { return sumUp(db, since) })
}

// Folders lists the folders that sessions have worked in.
func Folders(hermesHome string) ([]string, error) {
	return ask(hermesHome, func(db *sqlite3.Conn) ([]string, error) {
		return texts(db, `SELECT DISTINCT cwd FROM sessions WHERE cwd IS NOT NULL`)
	})
}

// ask puts a query to the database.
//
// Opening a WAL database read-only creates -wal and -shm files where there are none. But without a
// -wal, the main file is all there is, and can be read as immutable as long as Hermes does not start.
func ask[T any](hermesHome string, query func(*sqlite3.Conn) (T, error)) (none T, err error) {
	path, err := filepath.EvalSymlinks(Path(hermesHome))
	if err != nil {
		return none, err
	}
	if before, err := os.Stat(path); err == nil && !disk.Exists(path+"-wal") {
		answer, err := open(path, "immutable=1", query)
		after, _ := os.Stat(path)
		if after != nil && after.ModTime().Equal(before.ModTime()) && !disk.Exists(path+"-wal") {
			return answer, err
		}
		return ask(hermesHome, query)
	}
	if disk.Exists(path + "-shm") {
		return open(path, "mode=ro", query)
	}

	// A restored backup has a log without its index. SQLite builds the index beside a copy.
	dir, err := os.MkdirTemp("", "omh-state-")
	if err != nil {
		return none, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	copied := Path(dir)
	if err := errors.Join(copyFile(path, copied), copyFile(path+"-wal", copied+"-wal")); err != nil {
		return none, err
	}
	return open(copied, "mode=ro", query)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = target.ReadFrom(source)
	return errors.Join(err, target.Close())
}

func open[T any](path, parameter string, query func(*sqlite3.Conn) (T, error)) (answer T, err error) {
	address := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: parameter}
	db, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return answer, err
	}
	if err = db.BusyTimeout(busyTimeout); err == nil {
		answer, err = query(db)
	}
	return answer, errors.Join(err, db.Close())
}

func sumUp(db *sqlite3.Conn, since time.Time) (s Sessions, err error) {
	columns, err := texts(db, columnsQuery)
	if err != nil {
		return s, err
	}
	latest := float64(since.Unix())
	err = each(db, sessionsQuery(columns), func(row *sqlite3.Stmt) {
		s.Total++
		if started := time.Unix(row.ColumnInt64(0), 0); row.ColumnBool(1) && started.After(s.LastStart) {
			s.LastStart = started
		}
		if row.ColumnType(2) == sqlite3.NULL {
			return
		}
		s.Open++
		if active := row.ColumnFloat(2); active >= float64(since.Unix()) {
			s.Live++
			if active >= latest {
				latest, s.Model = active, row.ColumnText(3)
			}
		}
	})
	return s, err
}

const columnsQuery = `SELECT name FROM pragma_table_info('sessions')
	UNION SELECT 'messages.' || name FROM pragma_table_info('messages')`

// sessionsQuery selects each session's start, whether it is a root, its last activity if it is open, and its
// model. Hermes adds columns without changing its schema version, so those that are absent read as null.
func sessionsQuery(columns []string) string {
	column := func(name string) string {
		if slices.Contains(columns, name) {
			return name
		}
		return "NULL"
	}
	activity := []string{"started_at", "coalesce(" + column("last_activity_at") + ", 0)"}
	if slices.Contains(columns, "messages.timestamp") {
		activity = append(activity, "coalesce((SELECT max(timestamp) FROM messages WHERE session_id = sessions.id), 0)")
	}
	return fmt.Sprintf(`SELECT started_at, %s IS NULL, CASE WHEN ended_at IS NULL THEN max(%s) END, %s FROM sessions
		WHERE NOT coalesce(%s, 0) AND NOT coalesce(%s, 0) AND %s IS NOT 'subagent'`,
		column("parent_session_id"), strings.Join(activity, ", "), column("model"),
		column("archived"), column("hidden"), column("source"))
}

// texts returns the first column of each row.
func texts(db *sqlite3.Conn, query string, args ...string) (values []string, err error) {
	err = each(db, query, func(row *sqlite3.Stmt) { values = append(values, row.ColumnText(0)) }, args...)
	return values, err
}

func each(db *sqlite3.Conn, query string, visit func(*sqlite3.Stmt), args ...string) error {
	rows, _, err := db.Prepare(query)
	if err != nil {
		return err
	}
	for i, arg := range args {
		err = errors.Join(err, rows.BindText(i+1, arg))
	}
	for err == nil && rows.Step() {
		visit(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
