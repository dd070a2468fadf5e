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
)

// profileChoice turns --core and --full into a change of the settings.
func profileChoice(flags record.SkillProfileChoice) choice {
	return func(s *record.Settings) {
		if flags.Core {
			s.SkillProfile = vocab.SkillProfileCore
		} else if flags.Full {
			s.SkillProfile = vocab.SkillProfileFull
		}
	}
}

// setupChoices turns setup's flags into a change of the settings. What no flag names stays.
func setupChoices(args *op.SetupArgs) (choice, error) {
	if !args.WithPlugin {
		return nil, errors.New("setup always installs the plugin; `omh install` installs only the skills")
	}
	var chosen record.Settings
	if err := chooseOperatingModel(&chosen, args.OperatingModel); err != nil {
		return nil, err
	}
	if err := chooseCategories(&chosen, args.Profile); err != nil {
		return nil, err
	}
	if err := choosePacks(&chosen, args.ProfilePack); err != nil {
		return nil, err
	}
	return func(s *record.Settings) {
		profileChoice(args.SkillProfileChoice)(s)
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

func chooseOperatingModel(chosen *record.Settings, given string) error {
	if given == "" {
		return nil
	}
	id := func(model record.OperatingModel) string { return model.ID }
	model, err := pick("--operating-model", given, catalog.OperatingModels, id)
	chosen.OperatingModelID = model.ID
	chosen.DefaultExecutor = model.DefaultExecutor
	return err
}

func choosePacks(chosen *record.Settings, given []string) error {
	if slices.Equal(given, []string{"none"}) {
		return nil
	}
	for _, id := range given {
		pack, err := pick("--profile-pack", id, catalog.TeamPacks, func(p record.TeamPack) string { return p.ID })
		if err != nil {
			return err
		}
		chosen.ProfilePacks = withMember(chosen.ProfilePacks, pack.ID, true)
	}
	return nil
}

// chooseCategories applies --profile. Presets that name different executors leave the
// choice to be made each time.
func chooseCategories(chosen *record.Settings, given []string) error {
	for i, id := range given {
		if n, err := strconv.Atoi(id); err == nil && n >= 1 && n <= len(catalog.SetupCategories) {
			id = catalog.SetupCategories[n-1].ID
		}
		idOf := func(c record.SetupCategory) string { return c.ID }
		category, err := pick("--profile", id, catalog.SetupCategories, idOf)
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
	var ids []string
	for _, row := range rows {
		if strings.EqualFold(id(row), given) {
			return row, nil
		}
		ids = append(ids, id(row))
	}
	hint := cmp.Or(codec.DidYouMean(given, ids), "; choose from "+strings.Join(ids, ", "))
	return none, fmt.Errorf("%s does not take %s%s", flag, codec.Quote(given), hint)
}
