package managed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omh/runtime/check"
	"omh/runtime/disk"
	"omh/runtime/store"
)

const (
	maxLinks       = 40
	maxRecordBytes = 16 << 20
)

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
	return filepath.Join(dir, check.Digest(subject)[:16]+".json")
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
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	return store.WriteFile(path, append(data, '\n'), 0o600)
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// followLinks returns the file that a write to path should replace. Unlike
// filepath.EvalSymlinks it also follows a link whose target is missing.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link; reading it reports any other trouble
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return "", fmt.Errorf("%s is a loop of symbolic links", path)
}

// checkWritable fails unless files can be created in dir, or dir itself can be.
func checkWritable(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir:
		return checkWritable(filepath.Dir(dir))
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file, where a folder is needed", dir)
	}
	if err := canWrite(dir); err != nil {
		return fmt.Errorf("cannot write in %s (%w); mend its permissions, or run this as its owner", dir, err)
	}
	return nil
}

// siblingTemp has a fixed name, so that the next run finds what a kill left.
func siblingTemp(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".omh-new")
}

// replaceKeepingAttributes swaps in new content under the old mode and owner.
// It calls ready just before the rename, and gives up if that fails.
func replaceKeepingAttributes(path string, data []byte, ready func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.OpenFile(siblingTemp(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(data)
	if old, statErr := os.Stat(path); statErr == nil {
		err = errors.Join(err, copyOwner(temp, old), temp.Chmod(old.Mode().Perm()))
	}
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return fmt.Errorf("cannot rewrite %s: %w", path, err)
	}
	if err := ready(); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
