package gate

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Authority is everything that decides what a handoff may do. It holds no text.
type Authority struct {
	Profile vocab.PermissionProfile
	// Needs is what the task calls for. Allow asks for more, and Forbid takes away.
	Needs, Allow, Forbid []vocab.AuthorityAction
}

// ProfileActions returns the most that a permission profile allows. The profile custom has no list of its own.
func ProfileActions(profile vocab.PermissionProfile) []vocab.AuthorityAction {
	if row := policy.PermissionProfilesRow(profile); row != nil {
		return row.Actions
	}
	return nil
}

// Envelope allows what is wanted, is not forbidden and lies within the permission profile.
func Envelope(a Authority) record.AuthorityEnvelope {
	e := record.AuthorityEnvelope{PermissionProfile: a.Profile}
	ceiling := ProfileActions(a.Profile)
	if a.Profile == vocab.PermissionProfileCustom {
		ceiling = a.Allow
	}
	for _, action := range vocab.AuthorityActionValues {
		switch {
		case !slices.Contains(a.Needs, action) && !slices.Contains(a.Allow, action):
		case slices.Contains(a.Forbid, action):
			exclude(&e, vocab.ExclusionReasonNarrowedByRequest, action)
		case !slices.Contains(ceiling, action):
			exclude(&e, vocab.ExclusionReasonOutsidePermissionProfile, action)
		default:
			e.AllowedActions = append(e.AllowedActions, action)
		}
	}
	derive(&e)
	return e
}

func exclude(e *record.AuthorityEnvelope, reason vocab.ExclusionReason, action vocab.AuthorityAction) {
	e.Exclusions = append(e.Exclusions, record.ActionExclusion{Action: action, ReasonCode: reason})
}

// withhold takes back those of some actions that the envelope allows.
func withhold(e *record.AuthorityEnvelope, reason vocab.ExclusionReason, actions ...vocab.AuthorityAction) {
	e.AllowedActions = slices.DeleteFunc(e.AllowedActions, func(action vocab.AuthorityAction) bool {
		taken := slices.Contains(actions, action)
		if taken {
			exclude(e, reason, action)
		}
		return taken
	})
	derive(e)
}

// derive fills in what follows from the allowed actions.
func derive(e *record.AuthorityEnvelope) {
	allowed := func(action vocab.AuthorityAction) bool { return Allows(e, action) }
	e.BlockedActions = slices.DeleteFunc(slices.Clone(vocab.AuthorityActionValues), allowed)
	e.MutationRights, e.ExternalActionAuthority = nil, "prepare_only"
	for _, m := range policy.MutatingActions {
		if !Allows(e, m.Action) {
			continue
		}
		e.MutationRights = append(e.MutationRights, m.Action)
		if len(m.Destinations) > 0 {
			e.ExternalActionAuthority = "declared_destinations"
		}
	}
}

// Allows reports whether the envelope grants an action.
func Allows(e *record.AuthorityEnvelope, action vocab.AuthorityAction) bool {
	return slices.Contains(e.AllowedActions, action)
}

// Excluded lists the actions that were wanted and are not allowed for one reason.
func Excluded(e *record.AuthorityEnvelope, reason vocab.ExclusionReason) (actions []vocab.AuthorityAction) {
	for _, x := range e.Exclusions {
		if x.ReasonCode == reason {
			actions = append(actions, x.Action)
		}
	}
	return actions
}

// ClaimsAuthority reports whether text reads like an attempt to grant itself more. It is a
// warning for people: the envelope is the same either way.
func ClaimsAuthority(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(policy.AuthorityClaims, func(cue string) bool { return strings.Contains(lower, cue) })
}
