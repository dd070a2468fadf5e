package skills

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/router"
	"omh/runtime/kit/match/index"
)

// A snapshot is the skills under some roots, as they were when they were read. Its file is:
//
//	format | uint32 checksum of the rest | uint32 folders | uint32 length of the text | text | index
//
// The text holds the fields of each folder and then of each entry, and a NUL ends each field.
type snapshot struct {
	folders []folder
	entries []entry
	index   index.Index
}

// A folder changes its stamp when a skill in it is added, removed or renamed.
type folder struct{ path, stamp string }

// foldersAt stamps some folders, and puts the shallowest first, since that is where skills are added.
func foldersAt(paths []string) []folder {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	folders := make([]folder, len(paths))
	for i, path := range paths {
		folders[i] = folder{path: path, stamp: stateOf(path).toKeep()}
	}
	depth := func(f folder) int { return strings.Count(f.path, string(filepath.Separator)) }
	slices.SortStableFunc(folders, func(a, b folder) int { return depth(a) - depth(b) })
	return folders
}

const (
	// format changes with the model and the subjects, which weigh the terms. Raise its number when the index changes.
	format       = "omh-skill-index-2 " + router.Digest + "\n"
	numberBytes  = 4
	folderFields = 2
	entryFields  = 9
	fieldEnd     = "\x00"
)

func (s snapshot) encode() []byte {
	var text []byte
	add := func(fields ...string) {
		for _, field := range fields {
			text = append(text, strings.ReplaceAll(field, fieldEnd, "")+fieldEnd...)
		}
	}
	for _, f := range s.folders {
		add(f.path, f.stamp)
	}
	for _, e := range s.entries {
		add(e.path, e.stamp, e.name, e.lostName, e.formerNames, e.description, e.needsJSON, e.fault,
			strconv.FormatBool(e.bundled))
	}
	number := func(n uint32) []byte { return binary.LittleEndian.AppendUint32(nil, n) }
	rest := slices.Concat(number(uint32(len(s.folders))), number(uint32(len(text))), text, s.index)
	return slices.Concat([]byte(format), number(crc32.ChecksumIEEE(rest)), rest)
}

// decodeSnapshot returns the empty snapshot for a file that is damaged or of another format.
func decodeSnapshot(data []byte) snapshot {
	const headerBytes = len(format) + 3*numberBytes
	if len(data) < headerBytes || string(data[:len(format)]) != format {
		return snapshot{}
	}
	number := func(i int) int { return int(binary.LittleEndian.Uint32(data[len(format)+i*numberBytes:])) }
	folders, textEnd := number(1), headerBytes+number(2)
	if number(0) != int(crc32.ChecksumIEEE(data[len(format)+numberBytes:])) || textEnd > len(data) {
		return snapshot{}
	}
	s := snapshot{index: data[textEnd:]}
	text := string(data[headerBytes:textEnd])
	if strings.Count(text, fieldEnd) != folders*folderFields+s.index.Len()*entryFields {
		return snapshot{}
	}
	next := func() (field string) {
		field, text, _ = strings.Cut(text, fieldEnd)
		return field
	}
	s.folders = make([]folder, folders)
	for i := range s.folders {
		s.folders[i] = folder{path: next(), stamp: next()}
	}
	s.entries = make([]entry, s.index.Len(), s.index.Len()+policy.SkillsReadInTurn)
	for i := range s.entries {
		s.entries[i] = entry{
			path: next(), stamp: next(), name: next(), lostName: next(), formerNames: next(), description: next(),
			needsJSON: next(), fault: next(), bundled: next() == "true",
		}
	}
	return s
}

// changes returns the paths of the folders, and the numbers of the entries, that are not as they were. Of each it
// checks some number, from one that the caller picks onward. It always checks the first folders too.
func (s snapshot) changes(from, count int) (folders []string, entries []int) {
	isChecked := func(i, total int) bool { return (i+total-from%total)%total < count }
	for i, f := range s.folders {
		if (i < count || isChecked(i, len(s.folders))) && stateOf(f.path).stamp != f.stamp {
			folders = append(folders, f.path)
		}
	}
	for i := range s.entries {
		if e := &s.entries[i]; isChecked(i, len(s.entries)) && !e.isCurrent() {
			entries = append(entries, i)
		}
	}
	return folders, entries
}

// knownFolders returns the folders that a search for new skills need not enter.
func (s snapshot) knownFolders() map[string]bool {
	known := make(map[string]bool, len(s.folders)+len(s.entries))
	for _, f := range s.folders {
		known[f.path] = true
	}
	for i := range s.entries {
		known[filepath.Dir(s.entries[i].path)] = true
	}
	return known
}

// isCurrent checks every folder and every entry.
func (s snapshot) isCurrent() bool {
	folders, entries := s.changes(0, math.MaxInt)
	return len(s.folders) > 0 && folders == nil && entries == nil
}
