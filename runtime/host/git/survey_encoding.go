package git

import (
	"encoding/binary"
	"math"
)

// A stored survey is a cache, so a new form needs only a new header. Texts are stored whole, which takes more room
// than a stored snapshot but lets them be read without a copy.
const surveyHeader = "omh-survey/1\n"

func (v *survey) encode() []byte {
	e := encoder{data: append(make([]byte, 0, 128*(len(v.known)+len(v.folders))), surveyHeader...)}
	e.text(v.variables)
	e.flag(v.converts)
	e.flag(v.settings.lossyFilter)
	e.flag(v.settings.sha256)
	encodeList(&e, v.known, e.file)
	encodeList(&e, v.unsure, e.file)
	encodeList(&e, v.sparse, e.text)
	encodeList(&e, v.marks, e.mark)
	encodeList(&e, v.folders, e.marked)
	encodeList(&e, v.ignored, e.text)
	encodeList(&e, v.rules, e.marked)
	return e.sealed()
}

func decodeSurvey(data []byte) (*survey, error) {
	d := openSealed(data, surveyHeader)
	v := &survey{variables: d.text()}
	v.converts = d.flag()
	v.settings.lossyFilter = d.flag()
	v.settings.sha256 = d.flag()
	v.known = decodeList(d, d.file)
	v.unsure = decodeList(d, d.file)
	v.sparse = decodeList(d, d.text)
	v.marks = decodeList(d, d.mark)
	v.folders = decodeList(d, d.marked)
	v.ignored = decodeList(d, d.text)
	v.rules = decodeList(d, d.marked)
	if d.failed || len(v.marks) != len(v.known) {
		return nil, ErrDamagedSnapshot
	}
	return v, nil
}

func encodeList[T any](e *encoder, items []T, encode func(T)) {
	e.number(len(items))
	for _, item := range items {
		encode(item)
	}
}

func decodeList[T any](d *decoder, decode func() T) []T {
	items := make([]T, d.number(len(d.rest)))
	for i := range items {
		items[i] = decode()
	}
	return items
}

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (d *decoder) flag() bool { return d.number(1) == 1 }

func (e *encoder) file(f File) {
	e.text(f.Path)
	e.text(f.Mode)
	e.text(f.ID)
	e.text(f.OnDisk)
	e.flag(f.Tracked)
	e.flag(f.Staged)
}

func (d *decoder) file() File {
	return File{Path: d.text(), Mode: d.text(), ID: d.text(), OnDisk: d.text(), Tracked: d.flag(), Staged: d.flag()}
}

func (e *encoder) mark(m mark) {
	e.data = binary.AppendUvarint(e.data, uint64(max(0, m.changed)))
	e.data = binary.AppendUvarint(e.data, m.inode)
}

func (d *decoder) mark() mark {
	return mark{changed: int64(d.wideNumber(math.MaxInt64)), inode: d.wideNumber(math.MaxUint64)}
}

func (e *encoder) marked(m marked) {
	e.text(m.path)
	e.mark(m.mark)
}

func (d *decoder) marked() marked { return marked{path: d.text(), mark: d.mark()} }
