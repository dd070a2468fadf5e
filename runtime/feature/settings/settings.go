// Package settings handles the commands that show and change the user's choices.
package settings

import (
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// Area handles the settings commands.
type Area struct{}

// SettingsShow implements op.SettingsHandler.
func (Area) SettingsShow(r *env.Reader, _ *op.SettingsShowArgs) (*record.Settings, error) {
	return settings.Load(r.Home)
}

// SettingsSet implements op.SettingsHandler.
func (Area) SettingsSet(w *env.Writer, args *op.SettingsSetArgs) (*record.Settings, error) {
	if *args == (op.SettingsSetArgs{}) {
		return nil, errors.New("no setting was given; see `omh settings set --help`")
	}
	setPath := func(setting *string, given string) {
		if given == "none" {
			*setting = ""
		} else if given != "" {
			*setting = w.Abs(given)
		}
	}
	changed, _, err := registry.Settings.Upsert(w.Store, "", w.Guard, func(s *record.Settings, _ bool) error {
		if args.RetentionDays != nil {
			s.RetentionDays = *args.RetentionDays
		}
		if args.VerifyBeforeFinish != "" {
			s.VerifyBeforeFinish = args.VerifyBeforeFinish == vocab.SwitchOn
		}
		if args.VerdictLine != "" {
			s.VerdictLine = args.VerdictLine == vocab.SwitchOn
		}
		setPath(&s.OrgRuleSource, args.OrgRuleSource)
		setPath(&s.AttestationKeyPath, args.AttestationKeyPath)
		return nil
	})
	return changed, err
}
