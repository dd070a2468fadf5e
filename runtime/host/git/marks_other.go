//go:build !linux && !darwin

package git

// These systems give no marks, so git is asked every time.
type marker struct{}

func openMarker(string) (marker, bool) { return marker{}, false }

func (marker) close()             {}
func (marker) of(string) mark     { return mark{} }
func (marker) behind(string) mark { return mark{} }
