package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
	"omh/runtime/kit/store"
)

// Wanted reports whether setup was given any of the model flags.
func Wanted(args record.ModelSetupArgs) bool {
	return args.ModelSetup || args.ApplyModelConfig || args.AllowModelAliasCollision || args.ModelConfigDigest != "" ||
		len(args.ConfirmModels)+len(args.ModelAliases) > 0
}

// ConfirmCommand is how a user says which model they can use.
const ConfirmCommand = "omh setup --model-setup --confirm-model <provider>/<model>"

// PlanAliases works out the edit to model.aliases in a Hermes config. It only reads. It
// refuses an edit that is to be applied unless the config still has the previewed digest.
func PlanAliases(
	home store.Reader, hermesHome hermes.Home, file managed.Config, args record.ModelSetupArgs,
) (*record.ModelActivation, managed.Request, error) {
	p := aliasPlan{file: file, args: args}
	if err := p.build(home, hermesHome); err != nil {
		return nil, managed.Request{}, err
	}
	return &p.ModelActivation, p.request, nil
}

// NextStep says what follows a model setup that was not applied.
func NextStep(a *record.ModelActivation) string {
	switch a.Status {
	case vocab.AliasStatusPreview:
		flags := "--apply-model-config --model-config-digest " + a.ConfigDigest
		return "to set these aliases, repeat this command with `" + flags + "`"
	case vocab.AliasStatusNeedsConfirmation:
		return "no recommended model is known to be active; run `" + ConfirmCommand + "`, " +
			"or name your own with --model-alias"
	default:
		return ""
	}
}

type aliasPlan struct {
	record.ModelActivation
	request  managed.Request
	file     managed.Config
	existing map[string]hermes.Model
	args     record.ModelSetupArgs
}

func (p *aliasPlan) build(home store.Reader, hermesHome hermes.Home) error {
	config, err := ReadHermes(hermesHome.Dir)
	if err != nil {
		return err
	}
	if p.args.ApplyModelConfig && p.args.ModelConfigDigest != config.Digest {
		return errors.New("the Hermes config has changed since that preview, and nothing was applied; " +
			"preview again for a new digest")
	}
	p.existing = config.Models.Aliases
	p.ModelActivation = record.ModelActivation{
		ConfigPath: p.file.Path, ConfigDigest: config.Digest, Discovery: Discover(""),
	}

	wanted, err := wantedAliases(home, p.args, config.Models)
	if err != nil {
		return err
	}
	for _, alias := range wanted {
		if err := p.add(alias); err != nil {
			return err
		}
	}
	change, err := p.file.Plan(p.request)
	if err != nil {
		return err
	}
	p.Lines = change.Lines()
	switch {
	case len(wanted) == 0 && p.args.ApplyModelConfig:
		return errors.New("there is no alias to apply; " +
			"give the --confirm-model or --model-alias flags of the preview again")
	case len(wanted) == 0:
		p.Status = vocab.AliasStatusNeedsConfirmation
	case change.Changes():
		p.Status = vocab.AliasStatusPreview
	default:
		p.Status = vocab.AliasStatusUnchanged
	}
	return nil
}

// wantedAliases returns those that the user named, or else one for each kind of task that an active model can serve.
func wantedAliases(home store.Reader, args record.ModelSetupArgs, current hermes.Models) ([]record.ModelAlias, error) {
	for _, id := range args.ConfirmModels {
		if provider, name, _ := strings.Cut(id, "/"); provider == "" || name == "" {
			return nil, fmt.Errorf("%s does not say who serves it; write --confirm-model <provider>/%[1]s", id)
		}
	}
	chains, err := LoadChains(home)
	if err != nil {
		return nil, err
	}
	// An alias of ours has no room for an endpoint, and would send the model's traffic elsewhere.
	reachable := slices.DeleteFunc(chatModels(current), func(m hermes.Model) bool { return m.OwnEndpoint })
	catalog := Catalog{Chains: chains, Hermes: slices.Concat(args.ConfirmModels, idsOf(reachable))}
	if len(args.ModelAliases) > 0 {
		return catalog.parseAliases(args.ModelAliases)
	}
	var aliases []record.ModelAlias
	for _, pick := range catalog.ForHermes() {
		if pick.SelectedModel != "" {
			aliases = append(aliases, record.ModelAlias{Alias: string(pick.Category), Model: pick.SelectedModel})
		}
	}
	return aliases, nil
}

// parseAliases reads name=model pairs. A model with no provider gets that of an active one.
func (c Catalog) parseAliases(pairs []string) (aliases []record.ModelAlias, err error) {
	for _, pair := range pairs {
		name, model, _ := strings.Cut(pair, "=")
		name = strings.ToLower(name) // as Hermes reads it
		switch {
		case !record.ID.Accepts(name) || !isModel(model) || strings.HasSuffix(model, "/"):
			return nil, fmt.Errorf("%s is not an alias; write --model-alias <name>=<provider>/<model>",
				codec.Quote(pair))
		case slices.ContainsFunc(aliases, func(a record.ModelAlias) bool { return a.Alias == name }):
			return nil, fmt.Errorf("the alias %s is given twice; give it once", name)
		case !hasProvider(model):
			model = cmp.Or(c.idFor(vocab.ExecutorHermes, model), model)
		}
		aliases = append(aliases, record.ModelAlias{Alias: name, Model: model})
	}
	return aliases, nil
}

// add plans one alias.
func (p *aliasPlan) add(alias record.ModelAlias) error {
	current, taken := p.existing[alias.Alias]
	if taken && (qualified(current) == alias.Model || current.Name == alias.Model && !hasProvider(alias.Model)) {
		p.Aliases = append(p.Aliases, alias)
		return nil
	}
	edit := hermes.SetModelAlias(alias.Alias, alias.Model)
	if taken {
		if free, err := p.makeRoom(edit, current); !free {
			return err
		}
	}
	p.Aliases = append(p.Aliases, alias)
	p.request.Add = append(p.request.Add, edit)
	return nil
}

// makeRoom deals with an alias that has another target. One of the user's own is replaced only when they allow it.
func (p *aliasPlan) makeRoom(edit splice.Edit, current hermes.Model) (free bool, err error) {
	theirs, shadowed, err := p.usersEntries(edit)
	collision := fmt.Sprintf("%s is your own alias for %s", edit.Path[2], shown(current))
	switch {
	case err != nil:
		return false, err
	case len(theirs) == 0 && !shadowed:
		return true, nil
	case p.args.AllowModelAliasCollision && !shadowed:
		p.Collisions = append(p.Collisions, collision+", and is replaced")
		p.request.Discard = append(p.request.Discard, theirs...)
		return true, nil
	case len(p.args.ModelAliases) == 0:
		p.Collisions = append(p.Collisions, collision+", and is kept")
		return false, nil
	case shadowed:
		return false, errors.New(collision + " under model_aliases, which Hermes prefers; " +
			"remove it there, or pick another name")
	}
	return false, errors.New(collision + "; pick another name, or pass --allow-model-alias-collision to replace it")
}

// usersEntries returns the edits that would delete what the user wrote under an alias's
// name in model.aliases, and whether model_aliases has that name too.
func (p *aliasPlan) usersEntries(edit splice.Edit) (deletions []splice.Edit, shadowed bool, err error) {
	ours, editsErr := p.file.Edits()
	values, valuesErr := p.file.Values()
	if err := cmp.Or(editsErr, valuesErr); err != nil {
		return nil, false, err
	}
	parent, name := edit.Path[:2], edit.Path[2]
	for key, value := range entriesNamed(name, values, parent...) {
		path := append(slices.Clone(parent), key)
		isOurs := func(e splice.Edit) bool { return slices.Equal(e.Path, path) && e.Holds(values) }
		if !slices.ContainsFunc(ours, isOurs) {
			deletions = append(deletions, splice.Delete(path, value))
		}
	}
	return deletions, len(entriesNamed(name, values, "model_aliases")) > 0, nil
}

// entriesNamed returns the entries of the mapping at path that Hermes reads as having a name.
func entriesNamed(name string, values map[string]any, path ...string) map[string]any {
	value, depth := splice.Lookup(values, path...)
	all, _ := value.(map[string]any)
	named := map[string]any{}
	for key, entry := range all {
		if depth == len(path) && strings.EqualFold(strings.TrimSpace(key), name) {
			named[key] = entry
		}
	}
	return named
}
