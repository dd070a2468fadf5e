package deliverable

import (
	"omh/generated/registry"
	"omh/runtime/core/retention"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Artifacts lists the cards for gc, which never touches the files that they name. Cards with
// one kind and one title are revisions of one another.
func Artifacts(r *env.Reader) (all []retention.Artifact, err error) {
	cards, faults := registry.WorkCards.List(r.Home)
	for _, card := range cards {
		path, err := registry.WorkCards.Path(r.Home, card.CardID)
		if err != nil {
			continue
		}
		a := retention.Artifact{
			ID: card.CardID, Path: path, Line: string(card.Kind) + " " + card.Title, Created: card.CreatedAt.Time(),
		}
		if card.CompletedAt == "" && len(card.Files)+len(card.Sources) > 0 {
			a.Keep = "its work is under way"
		}
		all = append(all, a)
	}
	return all, store.Unreadable(faults)
}
