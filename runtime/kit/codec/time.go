package codec

import (
	"time"
)

// Time is a UTC instant to the second, as records spell it.
type Time string

// At returns t as a record spells it.
func At(t time.Time) Time { return Time(t.UTC().Format(time.RFC3339)) }

// Time returns the instant, or the zero time when there is none.
func (t Time) Time() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed
}

// Fresh reports whether t lies in the window that ends now. A stamp that is unreadable
// or in the future is not fresh, so neither an edit nor a clock jump widens a window.
func (t Time) Fresh(now time.Time, window time.Duration) bool {
	age := now.Sub(t.Time())
	return age >= 0 && age <= window
}
