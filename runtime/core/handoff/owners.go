package handoff

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// owners is what has been recorded about the executors. Nothing here starts one.
type owners struct {
	snapshots Snapshots
	signals   map[vocab.Executor]record.ExecutorSignals
	now       time.Time
}

// LoadSnapshots returns every recorded capability snapshot. One that cannot be read is no evidence.
func LoadSnapshots(home store.Reader) Snapshots {
	snapshots := Snapshots{}
	all, _ := registry.CapabilitySnapshots.List(home)
	for _, s := range all {
		if checkSnapshot(s, s.Executor) == nil {
			snapshots[s.Executor] = s
		}
	}
	return snapshots
}

func loadOwners(r *env.Reader) *owners {
	o := &owners{snapshots: LoadSnapshots(r.Home), signals: map[vocab.Executor]record.ExecutorSignals{}, now: r.Now}
	all, _ := registry.ExecutorSignals.List(r.Home)
	for _, s := range all {
		o.signals[s.Executor] = *s
	}
	return o
}

// locate finds a program, and returns a digest that changes when it is replaced.
func locate(program string) (path, digest string) {
	if path, err := exec.LookPath(program); err == nil {
		if info, err := os.Stat(path); err == nil {
			return path, codec.Digest(fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return "", codec.Digest("")
}

// probe returns the last probe of an executor, if it is recent and of the program that is here now.
func (o *owners) probe(row *record.ExecutorRow) *record.ExecutorProbe {
	probe := o.signals[row.Profile].Probe
	if probe == nil || !probe.ObservedAt.Fresh(o.now, policy.ExecutorSignal) {
		return nil
	}
	if _, digest := locate(row.Program); digest != probe.ProgramDigest {
		return nil
	}
	return probe
}

func (o *owners) readiness(row *record.ExecutorRow) vocab.ReadinessStatus {
	if row.Program == "" {
		return vocab.ReadinessStatusNotApplicable
	}
	if probe := o.probe(row); probe != nil {
		return probe.Status
	}
	return vocab.ReadinessStatusNotObserved
}

func (o *owners) limited(executor vocab.Executor) bool {
	return o.signals[executor].LimitedAt.Fresh(o.now, policy.ExecutorSignal)
}

// account looks for a sign of a login, and reads no credential.
func (o *owners) account(row *record.ExecutorRow) vocab.AccountState {
	found := slices.ContainsFunc(row.KeyVariables, func(name string) bool { return os.Getenv(name) != "" })
	if home, err := os.UserHomeDir(); !found && err == nil && row.LoginFile != "" {
		_, err = os.Stat(filepath.Join(cmp.Or(os.Getenv(row.HomeVariable), filepath.Join(home, row.HomeFolder)), row.LoginFile))
		found = err == nil
	}
	switch last := o.signals[row.Profile].Probe; {
	case !found:
		return vocab.AccountStateMissing
	case o.readiness(row) == vocab.ReadinessStatusReady:
		return vocab.AccountStateObservedReady
	case last != nil && !last.ObservedAt.Fresh(o.now, policy.ExecutorSignal):
		return vocab.AccountStateExpired
	}
	return vocab.AccountStateAuthorizedUnverified
}

// rank orders the executors by fit, then by whether anything is known to be in their way. It removes none.
func (o *owners) rank(fit *record.OwnerFitReport) (options []record.ExecutorOption) {
	for _, owner := range fit.Owners {
		row := Executor(owner.Owner)
		options = append(options, record.ExecutorOption{
			Profile: row.Profile, Label: row.Label, WorkOwnerMode: row.WorkOwnerMode, Dispatchable: row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor,
			Fit: owner.Verdict, Readiness: o.readiness(row), Limited: o.limited(row.Profile),
		})
	}
	weight := func(option record.ExecutorOption) int {
		switch {
		case option.Readiness == vocab.ReadinessStatusMissing || option.Readiness == vocab.ReadinessStatusBlocked:
			return 3
		case option.Limited:
			return 2
		case option.Readiness != vocab.ReadinessStatusReady:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(options, func(a, b record.ExecutorOption) int {
		return cmp.Or(slices.Index(vocab.FitVerdictValues, a.Fit)-slices.Index(vocab.FitVerdictValues, b.Fit), weight(a)-weight(b))
	})
	return options
}

func signal(w *env.Writer, executor vocab.Executor, change func(*record.ExecutorSignals)) error {
	_, _, err := registry.ExecutorSignals.Upsert(w.Store, string(executor), store.Guard{}, func(s *record.ExecutorSignals, _ bool) error {
		before := *s
		if change(s); *s == before {
			return store.Unchanged
		}
		s.Executor = executor
		return nil
	})
	return err
}

// noteLimit records whether an executor's latest work ended at a usage limit, which ranks it lower for a while.
func noteLimit(w *env.Writer, executor vocab.Executor, limited bool) error {
	return signal(w, executor, func(s *record.ExecutorSignals) {
		if s.LimitedAt = ""; limited {
			s.LimitedAt = w.Stamp()
		}
	})
}

// chosenExecutor refuses choose, where a command is about one executor.
func chosenExecutor(profile vocab.Executor) (*record.ExecutorRow, error) {
	if row := Executor(profile); row != nil {
		return row, nil
	}
	return nil, fmt.Errorf("%s is not an executor; name one, such as codex", profile)
}
