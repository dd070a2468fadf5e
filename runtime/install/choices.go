package install

import (
	"cmp"
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
)

// profileChoice turns --core and --full into a change of the settings.
func profileChoice(choice record.SkillProfileChoice) (func(*record.Settings), error) {
	if choice.Core && choice.Full {
		return nil, errors.New("--core and --full exclude each other; pass one")
	}
	return func(s *record.Settings) {
		if choice.Core {
			s.SkillProfile = vocab.SkillProfileCore
		} else if choice.Full {
			s.SkillProfile = vocab.SkillProfileFull
		}
	}, nil
}

// setupChoices turns setup's flags into a change of the settings. What no flag names stays.
func setupChoices(args *op.SetupArgs) (func(*record.Settings), error) {
	chooseProfile, err := profileChoice(args.SkillProfileChoice)
	if err != nil {
		return nil, err
	}
	return func(s *record.Settings) {
		chooseProfile(s)
		s.Routing = cmp.Or(args.Routing, s.Routing)
		s.MemoryMode = cmp.Or(args.MemoryMode, s.MemoryMode)
		s.DefaultExecutor = cmp.Or(args.DefaultExecutor, s.DefaultExecutor)
	}, nil
}
