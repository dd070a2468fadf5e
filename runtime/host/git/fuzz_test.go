package git

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
)

func FuzzSnapshotEncoding(f *testing.F) {
	f.Add([]byte("\x00\x00\x03a/b\x02\xab\xcd\x00\x01\x02\x01c\x01\xef\x027:"))
	f.Fuzz(func(t *testing.T, body []byte) {
		data := append([]byte(snapshotHeader), body...)
		var first, second Snapshot
		if first.UnmarshalBinary(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))) != nil {
			return
		}
		again, err := first.MarshalBinary()
		if err != nil || second.UnmarshalBinary(again) != nil || !slices.Equal(first.files, second.files) {
			t.Errorf("%+v came back as %+v: %v", first, second, err)
		}
	})
}
