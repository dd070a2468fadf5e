package codec

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Treatment says what becomes of a value that is unsafe to keep.
type Treatment string

// The treatments that a field class can name.
const (
	Keep   Treatment = "keep"   // the pattern leaves no room for anything unsafe
	Refuse Treatment = "refuse" // a name cannot be altered, so a secret in it is an error
	Fold   Treatment = "fold"   // replace the whole value with a stable handle
	Line   Treatment = "line"   // one line, without secrets
	Bare   Treatment = "bare"   // one line, without secrets, links or paths
	Prose  Treatment = "prose"  // any number of lines, without secrets
	Locate Treatment = "locate" // used as given, stored without secrets
)

// A Class is a kind of string. Generated code declares one for each class in the spec.
type Class struct {
	Expect    string // completes "must be ..."
	Max       int    // in characters
	Pattern   string
	Forbid    string // a substring that may not occur
	Treatment Treatment

	once    sync.Once
	pattern *regexp.Regexp
}

func (k *Class) matches(s string) bool {
	k.once.Do(func() { k.pattern = regexp.MustCompile(k.Pattern) })
	return k.pattern.MatchString(s) && (k.Forbid == "" || !strings.Contains(s, k.Forbid))
}

func (k *Class) fits(s string) bool { return len(s) <= k.Max || utf8.RuneCountInString(s) <= k.Max }

// Accepts reports whether s is a valid member of the class as it stands.
func (k *Class) Accepts(s string) bool { return k.fits(s) && k.matches(s) }

// Clean returns s as a field of this class would store it. Control characters go
// before secrets do, or one inside a token would hide it.
func (k *Class) Clean(s string) string {
	switch k.Treatment {
	case Fold:
		if s != "" && (!k.Accepts(s) || HasSecret(s)) {
			return Handle(s)
		}
	case Line:
		return Clip(Redact(OneLine(s)), k.Max)
	case Bare:
		return Clip(withoutLocations(Redact(OneLine(s))), k.Max)
	case Prose:
		return Clip(Redact(Printable(s)), k.Max)
	case Locate:
		return Redact(s)
	case Keep, Refuse:
	}
	return s
}

func (k *Class) conceal(s string) string {
	switch {
	case s == "" || k.Treatment == Keep:
		return s
	case k.Treatment != Refuse && k.Treatment != Fold:
		return Redacted
	case isHandle(s): // records can share a list, which is then concealed once for each
		return s
	case k.Treatment == Fold || strings.ContainsAny(s, ` /\:@`) || HasSecret(s):
		return Handle(s)
	}
	return s
}

// set writes only a value that differs. Records share the lists of the spec's tables, and may be stored at once.
func set[T comparable](field *T, value T) {
	if *field != value {
		*field = value
	}
}

// Text checks a string against its class, cleaning it first on the way in.
func (c *Context) Text(name string, field *string, k *Class) {
	switch {
	case c.mode == stamping:
		return
	case c.mode == concealing:
		set(field, k.conceal(*field))
		return
	case c.mode == validating:
	case k.Treatment == Refuse && HasSecret(*field):
		c.Fail(name, "looks like a secret; choose another")
		return
	case c.mode == scrubbing, k.Treatment == Fold, k.Treatment != Locate && k.fits(*field):
		set(field, k.Clean(*field))
	}
	switch {
	case !k.fits(*field):
		c.Fail(name, "is too long: the limit is %d characters", k.Max)
	case !k.matches(*field):
		c.Fail(name, "must be %s, not %s", k.Expect, Quote(*field))
	}
}
