package agentlog

import "omh/generated/policy"

// A line collects one JSON line with each of its strings cut short, so that an event which
// carries a huge command output is still understood.
type line struct {
	data     []byte
	overflow bool

	inString bool
	length   int  // of the open string so far
	escaped  bool // the last byte was a backslash
	hexLeft  int  // digits still due in a \u escape
	cutting  bool
}

func (l *line) add(part []byte) {
	for _, b := range part {
		switch {
		case !l.keeps(b):
		case len(l.data) < policy.StreamLineBytes:
			l.data = append(l.data, b)
		default:
			l.overflow = true
		}
	}
}

// keeps follows the JSON string syntax, and starts a cut only between escapes.
func (l *line) keeps(b byte) bool {
	if !l.inString {
		l.inString = b == '"'
		l.length = 0
		return true
	}
	l.length++
	switch {
	case l.escaped:
		l.escaped = false
		if b == 'u' {
			l.hexLeft = 4
		}
	case l.hexLeft > 0:
		l.hexLeft--
	case b == '"':
		l.inString, l.cutting = false, false
	default:
		l.escaped = b == '\\'
		l.cutting = l.length > policy.StreamStringBytes
	}
	return !l.cutting
}

// take returns the line, which is valid until the next add, and whether it fitted.
func (l *line) take() (data []byte, whole bool) {
	data, whole = l.data, !l.overflow
	*l = line{data: data[:0]}
	return data, whole
}
