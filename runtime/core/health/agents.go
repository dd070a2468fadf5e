package health

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/runtime/core/bundle"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// checkAgent looks at the plugin in Claude Code or Codex.
func (s *Survey) checkAgent(agent bundle.Agent) []record.DoctorCheck {
	setup := fmt.Sprintf("omh setup --host %s", agent.Host)
	plugin := installed{
		Subject{string(agent.Host), "host_plugin"}, "the plugin for " + agent.Title(), setup,
		s.Layout.AgentPlugin(agent),
	}
	checks := []record.DoctorCheck{
		plugin.check(func() ([]managed.File, error) { return s.Layout.AgentPluginFiles(agent, s.Settings) }),
	}
	if agent.NeedsMarketplace {
		marketplace := installed{
			Subject{string(agent.Host), "host_marketplace"}, "the marketplace for " + agent.Title(), setup,
			s.Layout.Marketplace(agent.Host),
		}
		checks = append(checks, marketplace.check(func() ([]managed.File, error) {
			return s.Layout.MarketplaceFiles(agent.Host, s.Settings)
		}))
	}

	values, faults := ReadAgentConfig(s.Layout, agent)
	if len(faults) > 0 {
		return append(checks, faults...)
	}
	about := Subject{string(agent.Host), "host_config"}
	config := s.Layout.AgentConfig(agent)
	for _, edit := range s.Layout.AgentEdits(agent) {
		if !edit.Holds(values) {
			fix := "run `" + setup + "`"
			return append(checks, about.Blocks(fix, "%s in %s is not as omh set it", edit.Key(), config.Path))
		}
	}
	if len(agent.TrustKey) > 0 && !trustsHooks(agent, values) {
		return append(checks, about.Warns(agent.NextStep,
			"omh's hooks are not trusted in %s, so it gives no verdict, memory or rules", agent.Title()))
	}
	return append(checks, about.Passes("the config of %s lets the plugin and its hooks run", agent.Title()))
}

// ReadAgentConfig returns the values of a host's config. Its faults say that it cannot be read, or name each value
// that switches the plugin, or its hooks, off.
func ReadAgentConfig(l bundle.Layout, agent bundle.Agent) (values map[string]any, faults []record.DoctorCheck) {
	about := Subject{string(agent.Host), "host_config"}
	config := l.AgentConfig(agent)
	values, err := config.Values()
	if err != nil {
		unreadable := about.Blocks("mend "+config.Path, "%s cannot read its config: %v", agent.Title(), err)
		return nil, []record.DoctorCheck{unreadable}
	}
	for _, off := range agent.OffSwitches {
		if value, depth := splice.Lookup(values, off.Key...); depth == len(off.Key) && value == off.Value {
			key := strings.Join(off.Key, ".")
			faults = append(faults, about.Warns(
				fmt.Sprintf("set %s to %t in %s", key, !off.Value, config.Path),
				"%s is %t, so omh gives no verdict, memory or rules in %s", key, off.Value, agent.Title()))
		}
	}
	return values, faults
}

// trustsHooks reports whether the user has trusted as many of the plugin's hooks as it has, and left them on.
func trustsHooks(agent bundle.Agent, config map[string]any) bool {
	value, _ := splice.Lookup(config, agent.TrustKey...)
	states, _ := value.(map[string]any)
	trusted := 0
	for key, value := range states {
		state, _ := value.(map[string]any)
		if strings.HasPrefix(key, bundle.PluginID+":") && state["trusted_hash"] != nil && state["enabled"] != false {
			trusted++
		}
	}
	return trusted >= len(agent.Hooks)
}
