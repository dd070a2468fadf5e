package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
)

// A stored snapshot is this header, the files, and a CRC-32 of both. A file is a byte for its mode, how many
// bytes its path shares with the one before, and then the rest of the path, the object id and File.OnDisk,
// each after its length. Dozens are kept for a tree, so this is a third of the size of plain text.
const snapshotHeader = "omh-snapshot/2\n"

var storedModes = [...]string{modeFile, modeExecutable, modeSymlink, modeSubmodule}

// ErrDamagedSnapshot means that bytes are not a snapshot that this omh can read.
var ErrDamagedSnapshot = errors.New("the stored snapshot is damaged or from a newer omh")

// MarshalBinary returns about 30 bytes for each file. They hold paths and object ids, no content.
func (s Snapshot) MarshalBinary() ([]byte, error) {
	e := encoder{data: append(make([]byte, 0, 40*len(s.files)), snapshotHeader...)}
	previous := ""
	for _, f := range s.files {
		shared := 0
		for shared < min(len(previous), len(f.Path)) && previous[shared] == f.Path[shared] {
			shared++
		}
		e.number(slices.Index(storedModes[:], f.Mode))
		e.number(shared)
		e.text(f.Path[shared:])
		e.number(len(f.ID) / 2)
		var err error
		if e.data, err = hex.AppendDecode(e.data, []byte(f.ID)); err != nil {
			return nil, err
		}
		e.text(f.OnDisk)
		previous = f.Path
	}
	return e.sealed(), nil
}

// UnmarshalBinary reads what [Snapshot.MarshalBinary] wrote.
func (s *Snapshot) UnmarshalBinary(data []byte) error {
	d := openSealed(data, snapshotHeader)
	files := make([]File, 0, len(d.rest)/24)
	// All paths and ids are parts of one text, which saves two allocations for each file.
	var texts strings.Builder
	texts.Grow(3 * len(d.rest))
	var id []byte
	for previous := ""; len(d.rest) > 0 && !d.failed; {
		f := File{Mode: storedModes[d.number(len(storedModes)-1)]}
		start := texts.Len()
		texts.WriteString(previous[:d.number(len(previous))])
		texts.Write(d.bytes())
		f.Path = texts.String()[start:]
		id = hex.AppendEncode(id[:0], d.bytes())
		texts.Write(id)
		f.ID = texts.String()[start+len(f.Path):]
		f.OnDisk = d.text()
		files = append(files, f)
		previous = f.Path
	}
	if d.failed {
		return ErrDamagedSnapshot
	}
	s.files = files
	return nil
}

type encoder struct{ data []byte }

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) text(text string) {
	e.number(len(text))
	e.data = append(e.data, text...)
}

// sealed returns the bytes with their checksum after them.
func (e *encoder) sealed() []byte {
	return binary.BigEndian.AppendUint32(e.data, crc32.ChecksumIEEE(e.data))
}

// A decoder yields zero values after a failure, so its caller checks once.
type decoder struct {
	rest   []byte
	whole  string // ends with the same bytes as rest
	failed bool
}

// openSealed returns the decoder of what lies between a header and a checksum.
func openSealed(data []byte, header string) *decoder {
	end := len(data) - crc32.Size
	if end < len(header) || !bytes.HasPrefix(data, []byte(header)) ||
		binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return &decoder{failed: true}
	}
	return &decoder{rest: data[len(header):end], whole: string(data[:end])}
}

func (d *decoder) number(limit int) int { return int(d.wideNumber(uint64(limit))) }

func (d *decoder) wideNumber(limit uint64) uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > limit {
		d.failed = true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() []byte {
	n := d.number(len(d.rest))
	if n > len(d.rest) {
		d.failed = true
		return nil
	}
	field := d.rest[:n]
	d.rest = d.rest[n:]
	return field
}

func (d *decoder) text() string {
	size := len(d.bytes())
	end := len(d.whole) - len(d.rest)
	return d.whole[end-size : end]
}
