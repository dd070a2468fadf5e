package gate

import (
	"os"
	"path/filepath"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

// accounts lists the accounts that work needs. login is what is known of the executor's own, if it has one.
// Call it before anything is withheld: work that awaits approval still needs its accounts.
func accounts(e *record.AuthorityEnvelope, owner vocab.Executor, login vocab.AccountState) []record.AccountNeed {
	var needs []record.AccountNeed
	if login != "" && Allows(e, vocab.AuthorityActionExecutorDispatch) {
		needs = append(needs, record.AccountNeed{Account: string(owner), Scope: "sessions:run", State: login})
	}
	for _, m := range policy.MutatingActions {
		if m.Account == "" || !Allows(e, m.Action) {
			continue
		}
		need := record.AccountNeed{Account: m.Account, Scope: m.Scope, State: lookForLogin(m.Account)}
		if !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	return needs
}

// lookForLogin looks for a variable or a file that a login leaves. It reads no credential.
func lookForLogin(account string) vocab.AccountState {
	signs := policy.LoginSignsRow(account)
	if signs == nil {
		return vocab.AccountStateNotChecked
	}
	isSet := func(variable string) bool { return os.Getenv(variable) != "" }
	if slices.ContainsFunc(signs.Variables, isSet) || slices.ContainsFunc(signs.ConfigFiles, inConfigFolder) {
		return vocab.AccountStateAuthorizedUnverified
	}
	return vocab.AccountStateMissing
}

// inConfigFolder also looks in ~/.config, which the code hosts' programs use on macOS too.
func inConfigFolder(file string) bool {
	platform, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	for _, folder := range []string{platform, os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")} {
		if filepath.IsAbs(folder) && disk.Exists(filepath.Join(folder, file)) {
			return true
		}
	}
	return false
}
