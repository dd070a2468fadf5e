package load

import (
	"cuelang.org/go/cue"

	"omh/gen/ir"
)

// boundaries refuses the two dishonest shapes: a promise with no code behind it and no
// admission of that, and one that claims both.
func (l *loader) boundaries() {
	l.spec.Boundaries = section(l, "boundaries", func(b *ir.Boundary, _ cue.Value) {
		for name, lane := range b.Lanes {
			switch enforced, blocked := len(lane.EnforcedBy) > 0, lane.BlockedBy != ""; {
			case !enforced && !blocked:
				l.errs.Add(b.Pos,
					"%s on the %s lane: an enforced boundary needs enforced_by, and a declared one blocked_by",
					b.Name, name)
			case enforced && blocked:
				l.errs.Add(b.Pos, "%s on the %s lane has both enforced_by and blocked_by; remove one", b.Name, name)
			}
		}
	})
}
