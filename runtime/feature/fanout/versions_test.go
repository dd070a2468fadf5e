package fanout

import "testing"

func TestRangesMeanWhatTheirInstallersSay(t *testing.T) {
	for _, c := range []struct {
		version         string
		isPython        bool
		inside, outside []string
	}{
		{
			version: "2.10.1",
			inside: []string{
				"", "*", "latest", "npm:other@3", "2", "2.x", "2.10", "v2.10.1", "^2.9.0", "^2.0.0-rc.11",
				"~2", "~2.10.0", ">= 2 < 3", "<=2.10", "^1 || ^2", "1 - 2", ">2.10.1-rc.1",
			},
			outside: []string{
				"2.10.0", "^1.0.0", "^2.11", "~2.9.0", "~2.9", ">=3", ">2.10", ">2.10.1", "<=2.9",
				"^1 || ^3", "1 - 2.9",
			},
		},
		{version: "0.3.1", inside: []string{"^0.3.0", "^0.x"}, outside: []string{"^0.2.3", "^0.0.1", "^0.0"}},
		{
			version:  "2.10.1",
			isPython: true,
			inside:   []string{"", "==2.10.*", "==2.10.1.0", ">= 2, < 3", ">2.10", "!=2.10", "~=2.9", "~=2.10.0"},
			outside:  []string{"==2.10", "<=2.10", ">=1,<2.10", "!=2.10.1", "!=2.10.*", "~=2.9.0", "~=1.4"},
		},
	} {
		for _, versions := range c.inside {
			if !inRange(c.version, versions, c.isPython) {
				t.Errorf("%q refuses %s (Python: %v)", versions, c.version, c.isPython)
			}
		}
		for _, versions := range c.outside {
			if inRange(c.version, versions, c.isPython) {
				t.Errorf("%q allows %s (Python: %v)", versions, c.version, c.isPython)
			}
		}
	}
}
