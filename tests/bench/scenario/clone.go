package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// seedPhrase is replaced in each copy, so that the copies of a memory do not all match the same queries.
const seedPhrase = "billing retries webhooks"

// clone multiplies whatever a home holds about some ids, knowing nothing of its layout. A file
// that is named after one is copied. In any other ledger or index, the lines that name one are.
func clone(home string, count int, ids []string) error {
	mentions := func(text string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(text, id) })
	}
	copies := make([]*strings.Replacer, count-1)
	for i := range copies {
		pairs := []string{seedPhrase, phrase(i)}
		for _, id := range ids {
			pairs = append(pairs, id, fmt.Sprintf("%s%06x", id[:len(id)-6], i))
		}
		copies[i] = strings.NewReplacer(pairs...)
	}
	originals := map[string]string{}
	err := filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasPrefix(filepath.Ext(path), ".json") {
			return err
		}
		data, err := os.ReadFile(path)
		if mentions(path) || mentions(string(data)) {
			originals[path] = string(data)
		}
		return err
	})
	if err == nil && len(originals) == 0 {
		return errors.New("no file mentions these ids")
	}
	for path, text := range originals {
		if mentions(path) {
			err = errors.Join(err, copyFile(path, text, copies))
		} else {
			err = errors.Join(err,
				os.WriteFile(path, copyLines(text, filepath.Ext(path) == ".jsonl", mentions, copies), 0o600))
		}
	}
	return err
}

func copyFile(path, text string, copies []*strings.Replacer) error {
	for _, rename := range copies {
		to := rename.Replace(path)
		err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, []byte(rename.Replace(text)), 0o600))
		if err != nil {
			return err
		}
	}
	return nil
}

// copyLines repeats a ledger's records at its end, and the items of an indented JSON list in place.
func copyLines(text string, isLedger bool, mentions func(string) bool, copies []*strings.Replacer) []byte {
	var grown []byte
	repeat := func(lines string) {
		for _, rename := range copies {
			grown = append(grown, rename.Replace(lines)...)
		}
	}
	var records strings.Builder
	for line := range strings.Lines(text) {
		switch {
		case mentions(line) && isLedger:
			records.WriteString(line)
		case mentions(line) && !strings.Contains(line, `":`):
			repeat(strings.TrimRight(line, ",\n") + ",\n")
		}
		grown = append(grown, line...)
	}
	repeat(records.String())
	return grown
}

// addSkills installs skills of other authors, each of about 3 KB, as they would be after a day.
func addSkills(folder string, count int) (err error) {
	yesterday := time.Now().Add(-24 * time.Hour)
	for i := range count {
		name := strings.ReplaceAll(phrase(7*i), " ", "-")
		page := fmt.Sprintf("---\nname: %s\ndescription: Use when the %s\n---\n", name, phrase(7*i))
		for step := range 60 {
			page += fmt.Sprintf("%d. Check that the %s.\n", step+1, phrase(7*i+step*step))
		}
		path := filepath.Join(folder, fmt.Sprint("group", i%20), name, "SKILL.md")
		err = errors.Join(err,
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(page), 0o600),
			os.Chtimes(path, yesterday, yesterday),
		)
	}
	return err
}

// phrase returns one of 8,000 phrases.
func phrase(n int) string {
	subjects := strings.Fields("billing search checkout login export mailer gateway scheduler importer dashboard " +
		"cache queue ledger catalog uploader router parser worker audit deployment")
	verbs := strings.Fields("retries batches signs logs drops validates encrypts throttles caches mirrors indexes " +
		"archives rotates streams merges samples queues locks renders expires")
	objects := strings.Fields("webhooks invoices sessions tokens images reports orders refunds metrics backups " +
		"emails uploads receipts alerts exports keys events prices drafts tickets")
	return subjects[n%20] + " " + verbs[n/20%20] + " " + objects[n/400%20]
}
