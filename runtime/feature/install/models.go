package install

import (
	"errors"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/models"
	"omh/runtime/host/hermes"
)

// addModels previews the model aliases of the active home. If they are to be applied, they
// join setup's own edit of that config, so that the file is written once.
func (p *plan) addModels(home hermes.Home, args *op.SetupArgs) error {
	if !models.Wanted(args.ModelSetupArgs) {
		return nil
	}
	if args.ApplyModelConfig && (args.SkipApply || p.env.Managed(home)) {
		return errors.New("the Hermes config is not to be edited here; preview the aliases and add them yourself")
	}
	config := home.ConfigFile(p.UndoDir())
	activation, request, err := models.PlanAliases(p.w.Home, home, config, args.ModelSetupArgs)
	if err != nil {
		return err
	}
	p.report.ModelActivation = activation
	if !args.ApplyModelConfig {
		return nil
	}
	if err := p.extendConfig(config, request, &home); err != nil {
		return err
	}
	p.lastConfig().previewed = args.ModelConfigDigest
	if activation.Status == vocab.AliasStatusPreview && !args.DryRun {
		activation.Status = vocab.AliasStatusApplied
	}
	return nil
}

// finishModels gives a preview the digest of the config as setup has left it.
func finishModels(report *record.InstallReport, home hermes.Home) error {
	if report.ModelActivation == nil {
		return nil
	}
	config, err := hermes.ProcessEnv().ReadConfig(home)
	report.ModelActivation.ConfigDigest = config.Digest
	if next := models.NextStep(report.ModelActivation); next != "" {
		report.NextAction = next
	}
	return err
}
