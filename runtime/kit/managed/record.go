package managed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

const maxRecordBytes = 16 << 20

// readRecord leaves into untouched if there is no record.
func readRecord(path string, into any) error {
	data, err := disk.Head(path, maxRecordBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged (%w); delete it and run the command again", path, err)
	}
	return nil
}

// RecordPath names the record in dir that is about the file or folder at subject.
func RecordPath(dir, subject string) string {
	return filepath.Join(dir, codec.Digest(subject)[:16]+".json")
}

// readRecords reads every record in dir, which need not exist.
func readRecords[T any](dir string) ([]T, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) != ".json" })
	records := make([]T, len(entries))
	for i, entry := range entries {
		if err := readRecord(filepath.Join(dir, entry.Name()), &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func writeRecord(path string, record any) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return store.WriteFile(path, append(data, '\n'), 0o600)
}
