package state_test

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestConcurrentRetriesApplyOnce(t *testing.T) {
	u := harness.NewUser(t)
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			if r := u.Run("", "state", "start", "--workflow", "plan", "--mutation-id", strconv.Itoa(i%4)); r.Code != 0 {
				t.Error(r.Stderr)
			}
		})
	}
	wg.Wait()
	var status record.StateStatus
	u.JSON(&status, "state", "status")
	if got := status.Active[0].RecordRevision; got != 4 {
		t.Errorf("four mutations, each sent four times, left revision %d", got)
	}
}

func TestARetryFromBeforeTheEvictionFloorIsRefused(t *testing.T) {
	u := harness.NewUser(t)
	start := func(id int, more ...string) harness.Result {
		args := []string{"state", "start", "--workflow", "plan", "--mutation-id", strconv.Itoa(id)}
		return u.Run("", append(args, more...)...)
	}
	for id := range policy.AppliedMutations + 1 {
		start(id)
	}
	if r := start(0, "--expected-revision", "0"); r.Code != 2 || !strings.Contains(r.Stderr, "evicted") {
		t.Errorf("the forgotten mutation: %+v", r)
	}
	if r := start(1, "--expected-revision", "1"); !strings.Contains(r.Stdout, `"replayed":true`) {
		t.Errorf("the oldest remembered mutation: %+v", r)
	}
}
