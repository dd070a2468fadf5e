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

// PlanAliases works out the edit to model.aliases in a Hermes config. It only reads. It
// refuses an edit that is to be applied unless the config still has the previewed digest.
func PlanAliases(home store.Reader, hermesHome hermes.Home, file managed.Config, args record.ModelSetupArgs) (*record.ModelActivation, managed.Request, error) {
	config, err := readHermes(hermesHome.Dir)
	if err == nil {
		err = checkDigest(args, config.Digest)
	}
	if err != nil {
		return nil, managed.Request{}, err
	}
	p := aliasPlan{file: file, existing: config.Models.Aliases, args: args}
	p.ConfigPath, p.ConfigDigest, p.Discovery = file.Path, config.Digest, discover("")
	wanted, err := wantedAliases(home, args, config.Models)
	for _, alias := range wanted {
		err = cmp.Or(err, p.add(alias))
	}
	if err != nil {
		return nil, p.request, err
	}
	change, err := file.Plan(p.request)
	if err != nil {
		return nil, p.request, err
	}
	switch p.Lines = change.Lines(); {
	case len(wanted) == 0 && args.ApplyModelConfig:
		return nil, p.request, errors.New("there is no alias to apply; give the --confirm-model or --model-alias flags of the preview again")
	case len(wanted) == 0:
		p.Status = "needs_confirmation"
	case !change.Changes():
		p.Status = "unchanged"
	default:
		p.Status = "preview"
	}
	return &p.ModelActivation, p.request, nil
}

// NextStep says what follows a model setup that was not applied.
func NextStep(a *record.ModelActivation) string {
	switch a.Status {
	case "preview":
		return "to set these aliases, repeat this command with `--apply-model-config --model-config-digest " + a.ConfigDigest + "`"
	case "needs_confirmation":
		return "no recommended model is known to be active; run `" + confirmNext + "`, or name your own with --model-alias"
	}
	return ""
}

func checkDigest(args record.ModelSetupArgs, digest string) error {
	switch {
	case args.ApplyModelConfig != (args.ModelConfigDigest != ""):
		return errors.New("--apply-model-config and --model-config-digest go together; run without both to see the preview and its digest")
	case args.ApplyModelConfig && args.ModelConfigDigest != digest:
		return errors.New("the Hermes config has changed since that preview, and nothing was applied; preview again for a new digest")
	}
	return nil
}

// wantedAliases returns those that the user named, or else one for each kind of task that an active model can serve.
func wantedAliases(home store.Reader, args record.ModelSetupArgs, current hermes.Models) (aliases []record.ModelAlias, err error) {
	for _, id := range args.ConfirmModels {
		if provider, name, _ := strings.Cut(id, "/"); provider == "" || name == "" {
			return nil, fmt.Errorf("%s does not say who serves it; write --confirm-model <provider>/%[1]s", id)
		}
	}
	// An alias of ours has no room for an endpoint, and would send the model's traffic elsewhere.
	reachable := configured(current, func(m hermes.Model) bool { return m.OwnEndpoint })
	c := catalog{hermes: slices.Concat(args.ConfirmModels, reachable)}
	if c.chains, err = loadChains(home); err != nil {
		return nil, err
	}
	for _, pair := range args.ModelAliases {
		name, model, _ := strings.Cut(pair, "=")
		name = strings.ToLower(name) // as Hermes reads it
		switch {
		case !record.ID.Accepts(name) || !isModel(model) || strings.HasSuffix(model, "/"):
			return nil, fmt.Errorf("%s is not an alias; write --model-alias <name>=<provider>/<model>", codec.Quote(pair))
		case slices.ContainsFunc(aliases, func(a record.ModelAlias) bool { return a.Alias == name }):
			return nil, fmt.Errorf("the alias %s is given twice; give it once", name)
		case !strings.Contains(model, "/"):
			model = cmp.Or(c.serve(vocab.ExecutorHermes, model), model)
		}
		aliases = append(aliases, record.ModelAlias{Alias: name, Model: model})
	}
	if aliases != nil {
		return aliases, nil
	}
	for _, pick := range c.forHermes() {
		if pick.SelectedModel != "" {
			aliases = append(aliases, record.ModelAlias{Alias: string(pick.Category), Model: pick.SelectedModel})
		}
	}
	return aliases, nil
}

type aliasPlan struct {
	record.ModelActivation
	request  managed.Request
	file     managed.Config
	existing map[string]hermes.Model
	args     record.ModelSetupArgs
}

// add plans one alias. One of the user's own is replaced only when they allow it.
func (p *aliasPlan) add(alias record.ModelAlias) error {
	edit := hermes.SetModelAlias(alias.Alias, alias.Model)
	current, taken := p.existing[alias.Alias]
	if taken && (qualified(current) == alias.Model || current.Name == alias.Model && !strings.Contains(alias.Model, "/")) {
		p.Aliases = append(p.Aliases, alias)
		return nil
	}
	if taken {
		theirs, shadowed, err := p.usersEntries(edit)
		switch collision := fmt.Sprintf("%s is your own alias for %s", alias.Alias, shown(current)); {
		case err != nil:
			return err
		case len(theirs) == 0 && !shadowed:
		case p.args.AllowModelAliasCollision && !shadowed:
			p.Collisions, p.request.Discard = append(p.Collisions, collision+", and is replaced"), append(p.request.Discard, theirs...)
		case len(p.args.ModelAliases) == 0:
			p.Collisions = append(p.Collisions, collision+", and is kept")
			return nil
		case shadowed:
			return errors.New(collision + " under model_aliases, which Hermes prefers; remove it there, or pick another name")
		default:
			return errors.New(collision + "; pick another name, or pass --allow-model-alias-collision to replace it")
		}
	}
	p.Aliases, p.request.Add = append(p.Aliases, alias), append(p.request.Add, edit)
	return nil
}

// usersEntries returns the edits that would delete what the user wrote under an alias's
// name in model.aliases, and whether model_aliases has that name too.
func (p *aliasPlan) usersEntries(edit splice.Edit) (deletions []splice.Edit, shadowed bool, err error) {
	ours, editsErr := p.file.Edits()
	data, _, readErr := p.file.Read()
	values, err := p.file.Format.Decode(data)
	if err = cmp.Or(editsErr, readErr, err); err != nil {
		return nil, false, err
	}
	parent, name := edit.Path[:2], edit.Path[2]
	entries := func(path ...string) map[string]any {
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
	for key, value := range entries(parent...) {
		path := append(slices.Clone(parent), key)
		if !slices.ContainsFunc(ours, func(e splice.Edit) bool { return slices.Equal(e.Path, path) && e.Holds(values) }) {
			deletions = append(deletions, splice.Delete(path, value))
		}
	}
	return deletions, len(entries("model_aliases")) > 0, nil
}
