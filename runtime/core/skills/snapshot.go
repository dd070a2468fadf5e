package skills

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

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

const (
	// format changes with the model and the subjects, which weigh the terms. Raise its number when the index changes.
	format       = "omh-skill-index-1 " + router.Digest + "\n"
	numberBytes  = 4
	folderFields = 2
	entryFields  = 7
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
		add(e.path, e.stamp, e.name, e.formerNames, e.description, e.needsJSON, e.fault)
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
	fields := strings.Split(string(data[headerBytes:textEnd]), fieldEnd)
	if len(fields) != folders*folderFields+s.index.Len()*entryFields+1 {
		return snapshot{}
	}
	for f := range slices.Chunk(fields[:folders*folderFields], folderFields) {
		s.folders = append(s.folders, folder{path: f[0], stamp: f[1]})
	}
	s.entries = make([]entry, 0, s.index.Len())
	for f := range slices.Chunk(fields[folders*folderFields:len(fields)-1], entryFields) {
		s.entries = append(s.entries, entry{
			path: f[0], stamp: f[1], name: f[2], formerNames: f[3], description: f[4], needsJSON: f[5], fault: f[6],
		})
	}
	return s
}

// isCurrent checks every folder, and the given number of entries from one of them onward.
func (s snapshot) isCurrent(from, count int) bool {
	for _, f := range s.folders {
		if stateOf(f.path).stamp != f.stamp {
			return false
		}
	}
	for i := range min(count, len(s.entries)) {
		if e := s.entries[(from+i)%len(s.entries)]; stateOfSkill(e.path).stamp != e.stamp {
			return false
		}
	}
	return len(s.folders) > 0
}
