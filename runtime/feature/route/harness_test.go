package route

import (
	"testing"

	"omh/generated/record"
)

func TestCatalogFaultsAreFound(t *testing.T) {
	faults := catalogFaults([]record.Skill{{Name: "new"}}, []record.Harness{{Name: "idle"}}, nil)
	if len(faults) != 3 {
		t.Errorf("want no harness, no label and no skill; got %q", faults)
	}
}
