package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"slices"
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
	data := append(make([]byte, 0, 32*len(s.files)), snapshotHeader...)
	previous := ""
	for _, f := range s.files {
		shared := 0
		for shared < min(len(previous), len(f.Path)) && previous[shared] == f.Path[shared] {
			shared++
		}
		data = append(data, byte(slices.Index(storedModes[:], f.Mode)))
		data = binary.AppendUvarint(data, uint64(shared))
		data = binary.AppendUvarint(data, uint64(len(f.Path)-shared))
		data = append(data, f.Path[shared:]...)
		data = binary.AppendUvarint(data, uint64(len(f.ID)/2))
		var err error
		if data, err = hex.AppendDecode(data, []byte(f.ID)); err != nil {
			return nil, err
		}
		data = binary.AppendUvarint(data, uint64(len(f.OnDisk)))
		data = append(data, f.OnDisk...)
		previous = f.Path
	}
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalBinary reads what [Snapshot.MarshalBinary] wrote.
func (s *Snapshot) UnmarshalBinary(data []byte) error {
	end := len(data) - crc32.Size
	if end < len(snapshotHeader) || !bytes.HasPrefix(data, []byte(snapshotHeader)) ||
		binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return ErrDamagedSnapshot
	}
	d := decoder{rest: data[len(snapshotHeader):end]}
	files := make([]File, 0, len(data)/24)
	for previous := ""; len(d.rest) > 0 && !d.failed; {
		mode := storedModes[d.number(len(storedModes)-1)]
		shared := d.number(len(previous))
		path := previous[:shared] + string(d.bytes())
		id := hex.EncodeToString(d.bytes())
		files = append(files, File{Path: path, Mode: mode, ID: id, OnDisk: string(d.bytes())})
		previous = path
	}
	if d.failed {
		return ErrDamagedSnapshot
	}
	s.files = files
	return nil
}

// decoder yields zero values after a failure, so its caller checks once.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number(limit int) int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > uint64(limit) {
		d.failed = true
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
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
