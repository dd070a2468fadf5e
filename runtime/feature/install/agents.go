package install

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/health"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// setUpAgents installs the plugin in Claude Code or Codex, and leaves Hermes' config alone.
func setUpAgents(w *env.Writer, args *op.SetupArgs) (*record.InstallReport, error) {
	if w.Project {
		return nil, errors.New("--host installs the plugin for all your projects; leave out --scope project")
	}
	choose, err := setupChoices(args)
	if err != nil {
		return nil, err
	}
	var agents []bundle.Agent
	var titles, steps []string
	for _, host := range vocab.AgentHostValues {
		if !slices.Contains(args.Hosts, host) {
			continue
		}
		agent := bundle.FindAgent(host)
		if agent.Dir == "" {
			return nil, fmt.Errorf("cannot tell where %s keeps its files; set HOME or %s",
				agent.Title(), agent.FolderVariable)
		}
		agents = append(agents, agent)
		titles = append(titles, agent.Title())
		steps = append(steps, agent.NextStep)
	}
	return transact(w, args.InstallMode, func(p *plan) error {
		if err := p.changeSettings(choose); err != nil {
			return err
		}
		if err := p.addFiles(newPlaces{agents: agents}); err != nil {
			return err
		}
		for _, agent := range agents {
			if err := p.registerAgent(agent); err != nil {
				return err
			}
		}
		p.warnOf(health.CheckCommandPath())
		p.report.OperatorSummary = fmt.Sprintf("omh %s is set up in %s", policy.Version, strings.Join(titles, " and "))
		p.report.NextAction = strings.Join(steps, "; ")
		return p.addMCP(args)
	})
}

// registerAgent plans the edit that makes a host load the plugin, if it needs one.
func (p *plan) registerAgent(agent bundle.Agent) error {
	values, faults := health.ReadAgentConfig(p.Layout, agent)
	p.warnOf(faults...)
	edits := p.AgentEdits(agent)
	if len(edits) == 0 {
		return nil
	}
	// A plugin that the user has switched off stays off. The warning above says so.
	edits = slices.DeleteFunc(edits, func(e splice.Edit) bool {
		enabled, _ := splice.Lookup(values, append(slices.Clone(e.Path), "enabled")...)
		return enabled == false
	})
	if err := p.addConfig(p.AgentConfig(agent), managed.Request{Add: edits}, nil); err != nil {
		return err
	}
	p.lastConfig().loadsPlugin = true
	return nil
}

// addAgentPlugins plans the plugin in each host. One whose folder was deleted is brought back only if it is asked for.
func (p *plan) addAgentPlugins(agents, asked []bundle.Agent) error {
	for _, agent := range agents {
		files, err := p.AgentPluginFiles(agent, p.settings)
		if err != nil {
			return err
		}
		if !slices.Contains(asked, agent) && !disk.Taken(agent.Dir) {
			files = nil
		}
		if err := p.addAgentPlugin(agent, files); err != nil {
			return err
		}
	}
	for _, host := range policy.AgentHosts {
		isThisHost := func(agent bundle.Agent) bool { return agent.Host == host.Host }
		if !host.NeedsMarketplace || !slices.ContainsFunc(agents, isThisHost) {
			continue
		}
		files, err := p.MarketplaceFiles(host.Host, p.settings)
		if err != nil {
			return err
		}
		if err := p.addTree(partMarketplace, p.Marketplace(host.Host), files); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) addAgentPlugin(agent bundle.Agent, files []managed.File) error {
	tree := p.AgentPlugin(agent)
	p.report.Hosts = append(p.report.Hosts, record.HostPlace{Host: agent.Host, PluginDir: tree.Root})
	return p.addTree(part(agent.Host), tree, files)
}

// removeAgentPlugins plans to take the plugin out of each host. With onlyRegistration it takes it only out of
// those that load it because it is there, with no entry in their config.
func (p *plan) removeAgentPlugins(onlyRegistration bool) error {
	agents, err := p.Agents()
	if err != nil {
		return err
	}
	for _, agent := range agents {
		if onlyRegistration && agent.NeedsMarketplace {
			continue
		}
		if err := p.addAgentPlugin(agent, nil); err != nil {
			return err
		}
	}
	for _, host := range vocab.AgentHostValues {
		if tree := p.Marketplace(host); !onlyRegistration && disk.Taken(tree.Manifest) {
			if err := p.addTree(partMarketplace, tree, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// mentionAgents names each coding agent on this machine that does not have the plugin.
func (p *plan) mentionAgents() {
	for _, host := range vocab.AgentHostValues {
		agent := bundle.FindAgent(host)
		_, notOnPath := exec.LookPath(agent.Program)
		if (notOnPath == nil || disk.IsDir(agent.Dir)) && !disk.Taken(p.AgentPlugin(agent).Manifest) {
			p.report.OtherHosts = append(p.report.OtherHosts, fmt.Sprintf(
				"%s is here too; `omh setup --host %s` gives it the same verdict and memory", agent.Title(), host))
		}
	}
}
