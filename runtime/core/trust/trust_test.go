package trust

import (
	"strings"
	"testing"

	"omh/generated/policy"
)

func TestClaimsAreBounded(t *testing.T) {
	for count, fits := range map[int]bool{policy.SourceClaims: true, policy.SourceClaims + 1: false} {
		if _, err := Judge("[" + strings.Repeat("{},", count-1) + "{}]"); (err == nil) != fits {
			t.Errorf("%d claims: %v", count, err)
		}
	}
}
