package spec

#ID:          _class.ID
#Ref:         _class.Ref
#Key:         _class.Key
#Summary:     _class.Summary
#BareSummary: _class.BareSummary
#Note:        _class.Note
#Path:        _class.Path
#Time:        _class.Time
#Digest:      _class.Digest

_oneLine: #"^[^\x00-\x1f\x7f]*$"#

classes: {
	ID: {
		doc:       "A name that is safe as a file name. One that looks like a secret is refused."
		expect:    "letters, digits, '.', '_' or '-', starting with a letter or digit"
		max:       128
		pattern:   "^[A-Za-z0-9][A-Za-z0-9._-]*$"
		treatment: "refuse"
	}
	Ref: {
		doc:       "An opaque reference that cannot be followed. A link, a secret or free text becomes a stable `ref-` handle."
		expect:    "a reference such as ci:1234"
		max:       200
		pattern:   "^[A-Za-z0-9][A-Za-z0-9._:/@#+=-]*$"
		forbid:    "://"
		treatment: "fold"
	}
	Key: {
		doc:       "A caller's own identifier, kept exactly. One that looks like a secret is refused."
		expect:    "one line of text"
		max:       200
		pattern:   #"^[^\x00-\x1f\x7f]+$"#
		treatment: "refuse"
	}
	Summary: {
		doc:       "One line of text, without secrets."
		expect:    "one line of text"
		max:       1000
		pattern:   _oneLine
		treatment: "line"
	}
	BareSummary: {
		doc:       "One line of text, without secrets, links or anchored paths."
		expect:    "one line of text"
		max:       1000
		pattern:   _oneLine
		treatment: "bare"
	}
	Note: {
		doc:       "Text of any number of lines, without secrets."
		expect:    "text without control characters"
		max:       32000
		pattern:   #"^[^\x00-\x08\x0b-\x1f\x7f]*$"#
		treatment: "prose"
	}
	Path: {
		doc:       "A place in the file system."
		expect:    "a path"
		max:       4096
		pattern:   #"^[^\x00]+$"#
		treatment: "locate"
	}
	Time: {
		doc:       "A UTC instant, to the second."
		expect:    "a UTC time such as 2027-01-02T06:11:19Z"
		max:       20
		pattern:   #"^\d{4}-(0[1-9]|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\dZ$"#
		treatment: "keep"
	}
	Digest: {
		doc:       "A hash in hexadecimal: a SHA-256, or the id of a git object."
		expect:    "lower-case hexadecimal digits"
		max:       64
		pattern:   "^[0-9a-f]+$"
		treatment: "keep"
	}
}
