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
	"omh/runtime/core/capabilities"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Named returns the row of one executor. It refuses choose, which is none.
func Named(profile vocab.Executor) (*record.ExecutorRow, error) {
	if row := policy.ExecutorsRow(profile); row != nil {
		return row, nil
	}
	return nil, fmt.Errorf("%s is not an executor; name one, such as codex", profile)
}

// Executors is what has been recorded about the executors. Nothing here starts one.
type Executors struct {
	snapshots capabilities.Snapshots
	signals   map[vocab.Executor]record.ExecutorSignals
	now       time.Time
}

// LoadExecutors reads what is recorded. A file that cannot be read is no evidence.
func LoadExecutors(r *env.Reader) *Executors {
	known := &Executors{snapshots: capabilities.Load(r.Home), now: r.Now}
	known.signals = map[vocab.Executor]record.ExecutorSignals{}
	all, _ := registry.ExecutorSignals.List(r.Home)
	for _, s := range all {
		known.signals[s.Executor] = *s
	}
	return known
}

// Locate finds a program, and returns a digest that changes when it is replaced.
func Locate(program string) (path, digest string) {
	if path, err := exec.LookPath(program); err == nil {
		if info, err := os.Stat(path); err == nil {
			return path, codec.Digest(fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return "", codec.Digest("")
}

// Probe returns the last probe of an executor, if it is recent and of the program that is here now.
func (known *Executors) Probe(row *record.ExecutorRow) *record.ExecutorProbe {
	probe := known.signals[row.Profile].Probe
	if probe == nil || !probe.ObservedAt.Fresh(known.now, policy.ExecutorSignal) {
		return nil
	}
	if _, digest := Locate(row.Program); digest != probe.ProgramDigest {
		return nil
	}
	return probe
}

// Readiness says whether an executor's program was seen to answer.
func (known *Executors) Readiness(row *record.ExecutorRow) vocab.ReadinessStatus {
	if row.Program == "" {
		return vocab.ReadinessStatusNotApplicable
	}
	if probe := known.Probe(row); probe != nil {
		return probe.Status
	}
	return vocab.ReadinessStatusNotObserved
}

// LimitedAt returns when an executor ran into a usage limit, or "" if it has not done so lately.
func (known *Executors) LimitedAt(executor vocab.Executor) codec.Time {
	if at := known.signals[executor].LimitedAt; at.Fresh(known.now, policy.ExecutorSignal) {
		return at
	}
	return ""
}

// Account says what is known of an executor's login.
func (known *Executors) Account(row *record.ExecutorRow) vocab.AccountState {
	last := known.signals[row.Profile].Probe
	switch {
	case !seemsLoggedIn(row):
		return vocab.AccountStateMissing
	case known.Readiness(row) == vocab.ReadinessStatusReady:
		return vocab.AccountStateObservedReady
	case last != nil && !last.ObservedAt.Fresh(known.now, policy.ExecutorSignal):
		return vocab.AccountStateExpired
	}
	return vocab.AccountStateAuthorizedUnverified
}

// seemsLoggedIn looks for a variable or a file that a login leaves. It reads no credential.
func seemsLoggedIn(row *record.ExecutorRow) bool {
	if slices.ContainsFunc(row.KeyVariables, func(name string) bool { return os.Getenv(name) != "" }) {
		return true
	}
	home, err := os.UserHomeDir()
	if err != nil || row.LoginFile == "" {
		return false
	}
	folder := cmp.Or(os.Getenv(row.HomeVariable), filepath.Join(home, row.HomeFolder))
	return disk.Exists(filepath.Join(folder, row.LoginFile))
}

// rank orders the executors by fit, then by whether anything is known to be in their way. It removes none.
func (known *Executors) rank(fit *record.OwnerFitReport) (options []record.ExecutorOption) {
	for _, owner := range fit.Owners {
		row := policy.ExecutorsRow(owner.Owner)
		options = append(options, record.ExecutorOption{
			Profile:       row.Profile,
			Label:         row.Label,
			WorkOwnerMode: row.WorkOwnerMode,
			Dispatchable:  row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor,
			Fit:           owner.Verdict,
			Readiness:     known.Readiness(row),
			Limited:       known.LimitedAt(row.Profile) != "",
		})
	}
	slices.SortStableFunc(options, func(a, b record.ExecutorOption) int {
		byFit := slices.Index(vocab.FitVerdictValues, a.Fit) - slices.Index(vocab.FitVerdictValues, b.Fit)
		return cmp.Or(byFit, doubt(a)-doubt(b))
	})
	return options
}

// doubt is higher the less likely an executor is to start now.
func doubt(option record.ExecutorOption) int {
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

// NoteProbe keeps the last probe of an executor.
func NoteProbe(w *env.Writer, executor vocab.Executor, probe *record.ExecutorProbe) error {
	return changeSignals(w, executor, func(s *record.ExecutorSignals) { s.Probe = probe })
}

// NoteLimit records whether an executor's latest work ended at a usage limit, which ranks it lower for a while.
func NoteLimit(w *env.Writer, executor vocab.Executor, limited bool) error {
	var at codec.Time
	if limited {
		at = w.Stamp()
	}
	return changeSignals(w, executor, func(s *record.ExecutorSignals) { s.LimitedAt = at })
}

func changeSignals(w *env.Writer, executor vocab.Executor, change func(*record.ExecutorSignals)) error {
	update := func(s *record.ExecutorSignals, _ bool) error {
		before := *s
		change(s)
		if *s == before {
			return store.Unchanged
		}
		s.Executor = executor
		return nil
	}
	_, _, err := registry.ExecutorSignals.Upsert(w.Store, string(executor), store.Guard{}, update)
	return err
}
