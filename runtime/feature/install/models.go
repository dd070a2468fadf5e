package install

import (
	"errors"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/models"
	"omh/runtime/host/hermes"
)

// addModels previews the model aliases of the active home. If they are to be applied, they
// join setup's own edit of that config, so that the file is written once.
func (p *plan) addModels(home hermes.Home, args *op.SetupArgs) error {
	if !models.Wanted(args.ModelSetupArgs) {
		return nil
	}
	if args.ApplyModelConfig && (args.SkipApply || p.host.Managed(home)) {
		return errors.New("the Hermes config is not to be edited here; preview the aliases and add them yourself")
	}
	config := home.ConfigFile(p.undoDir())
	activation, request, err := models.PlanAliases(p.w.Home, home, config, args.ModelSetupArgs)
	if p.report.ModelActivation = activation; err != nil || !args.ApplyModelConfig {
		return err
	}
	if i := slices.IndexFunc(p.configs, func(c configStep) bool { return c.Path == config.Path }); i >= 0 {
		own := p.configs[i].request
		request.Add, request.Discard, request.Withdraw = append(own.Add, request.Add...), append(own.Discard, request.Discard...), own.Withdraw
		p.configs = slices.Delete(p.configs, i, i+1)
	}
	if err := p.addConfig(config, request, &home); err != nil {
		return err
	}
	p.configs[len(p.configs)-1].previewed = args.ModelConfigDigest
	if activation.Status == "preview" && !args.DryRun {
		activation.Status = "applied"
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
