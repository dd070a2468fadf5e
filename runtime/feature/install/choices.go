package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/table"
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
	if !args.WithPlugin {
		return nil, errors.New("setup always installs the plugin; `omh install` installs only the skills")
	}
	chooseProfile, err := profileChoice(args.SkillProfileChoice)
	if err != nil {
		return nil, err
	}
	var chosen record.Settings
	if args.OperatingModel != "" {
		model, err := pick("--operating-model", args.OperatingModel, catalog.OperatingModels, func(m record.OperatingModel) string { return m.ID })
		if err != nil {
			return nil, err
		}
		chosen.OperatingModelID, chosen.DefaultExecutor = model.ID, model.DefaultExecutor
	}
	if err := chooseCategories(&chosen, args.Profile); err != nil {
		return nil, err
	}
	for _, id := range args.ProfilePack {
		if id == "none" && len(args.ProfilePack) == 1 {
			break
		}
		pack, err := pick("--profile-pack", id, catalog.TeamPacks, func(p record.TeamPack) string { return p.ID })
		if err != nil {
			return nil, err
		}
		chosen.ProfilePacks = withMember(chosen.ProfilePacks, pack.ID, true)
	}

	return func(s *record.Settings) {
		chooseProfile(s)
		s.Routing = cmp.Or(args.Routing, s.Routing)
		s.Language = cmp.Or(args.Language, s.Language)
		s.MemoryMode = cmp.Or(args.MemoryMode, s.MemoryMode)
		s.DefaultExecutor = cmp.Or(args.DefaultExecutor, chosen.DefaultExecutor, s.DefaultExecutor)
		s.OperatingModelID = cmp.Or(chosen.OperatingModelID, s.OperatingModelID)
		if len(args.Profile) > 0 {
			s.SelectedCategories = chosen.SelectedCategories
		}
		if len(args.ProfilePack) > 0 && !slices.Equal(s.ProfilePacks, chosen.ProfilePacks) {
			s.ProfilePacks = chosen.ProfilePacks
		}
	}, nil
}

// chooseCategories applies --profile. Presets that name different executors leave the
// choice to be made each time.
func chooseCategories(chosen *record.Settings, given []string) error {
	for i, id := range given {
		if n, err := strconv.Atoi(id); err == nil && n >= 1 && n <= len(catalog.SetupCategories) {
			id = catalog.SetupCategories[n-1].ID
		}
		category, err := pick("--profile", id, catalog.SetupCategories, func(c record.SetupCategory) string { return c.ID })
		if err != nil {
			return err
		}
		chosen.SelectedCategories = withMember(chosen.SelectedCategories, category.ID, true)
		if i > 0 && chosen.DefaultExecutor != category.DefaultExecutor {
			category.DefaultExecutor = vocab.ExecutorChoose
		}
		chosen.DefaultExecutor = category.DefaultExecutor
	}
	return nil
}

// pick returns the row of a catalog that a flag names.
func pick[T any](flag, given string, rows []T, id func(T) string) (none T, err error) {
	row, ids := table.Named(rows, given, id)
	if row != nil {
		return *row, nil
	}
	hint := cmp.Or(codec.DidYouMean(given, ids), "; choose from "+strings.Join(ids, ", "))
	return none, fmt.Errorf("%s does not take %s%s", flag, codec.Quote(given), hint)
}
