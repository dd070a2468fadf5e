package git

import (
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"slices"
	"testing"
)

func FuzzSurveyEncoding(f *testing.F) {
	v := survey{marks: []mark{{1, 2}}, folders: []marked{{".", mark{3, 4}}}, ignored: []string{"out/"}}
	v.known = []File{{Path: "a", Mode: modeFile, ID: "ab", Tracked: true}}
	stored := v.encode()
	f.Add(stored[len(surveyHeader) : len(stored)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		e := encoder{data: append([]byte(surveyHeader), body...)}
		first, err := decodeSurvey(e.sealed())
		if err != nil {
			return
		}
		if second, err := decodeSurvey(first.encode()); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v: %v", first, second, err)
		}
	})
}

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
