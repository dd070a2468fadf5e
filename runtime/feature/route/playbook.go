package route

import (
	"cmp"
	"slices"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
)

// playbookEvidence is how many of the router's candidates count toward a playbook.
const playbookEvidence = 10

func playbookCard(playbook record.Playbook) record.PlaybookCard {
	card := record.PlaybookCard{ID: playbook.ID, Title: playbook.Title, Summary: playbook.Summary}
	for _, stage := range playbook.Stages {
		skill := skills.Lookup(stage.Skill)
		harness := harnessOf(skill)
		card.Pipeline = append(card.Pipeline, skill.Name)
		card.NextAction = cmp.Or(card.NextAction, skill.NextAction)
		if harness.Delegated {
			card.DelegatedToExecutor = append(card.DelegatedToExecutor, skill.Name)
		} else {
			card.RetainedByHermes = append(card.RetainedByHermes, skill.Name)
		}
		last := harness.EvidenceLadder[len(harness.EvidenceLadder)-1]
		if !slices.Contains(card.NotEvidenceUntilObserved, last) {
			card.NotEvidenceUntilObserved = append(card.NotEvidenceUntilObserved, last)
		}
	}
	return card
}

// playbookOf returns the playbook that a request for a skill suggests, or else one that is only that skill.
func playbookOf(skill *record.Skill) record.Playbook {
	for _, playbook := range catalog.Playbooks {
		if slices.Contains(playbook.SuggestedBy, skill.Name) {
			return playbook
		}
	}
	return record.Playbook{
		ID: skill.Name, Title: skill.Display, Summary: skill.Description,
		Stages: []record.PlaybookStage{{Skill: skill.Name, Purpose: skill.Description}},
	}
}

// matchPlaybooks gives each playbook the scores of the skills that suggest it, and the confidence of the best.
func matchPlaybooks(candidates []record.Recommendation) []record.PlaybookMatch {
	var found []record.PlaybookMatch
	for _, candidate := range candidates {
		playbook := playbookOf(skills.Lookup(candidate.Skill))
		at := slices.IndexFunc(found, func(m record.PlaybookMatch) bool { return m.ID == playbook.ID })
		if at >= 0 {
			found[at].Score = min(100, found[at].Score+candidate.Score)
		} else if candidate.Score > 0 {
			found = append(found, record.PlaybookMatch{
				PlaybookCard: playbookCard(playbook), Score: candidate.Score,
				Confidence: candidate.Confidence, Matched: candidate.Matched,
			})
		}
	}
	if len(found) == 0 {
		general := playbookCard(catalog.Playbooks[0])
		return []record.PlaybookMatch{{PlaybookCard: general, Confidence: vocab.ConfidenceLow}}
	}
	slices.SortStableFunc(found, func(a, b record.PlaybookMatch) int { return cmp.Compare(b.Score, a.Score) })
	return found
}

// PlaybookRecommend implements op.RouteHandler.
func (Area) PlaybookRecommend(r *env.Reader, args *op.PlaybookRecommendArgs) (*record.PlaybookMatches, error) {
	text, err := request.Text(r, record.MessageInput{Message: args.Task})
	if err != nil {
		return nil, err
	}
	route, err := router.Decide(r.Home, text, router.Options{Limit: playbookEvidence})
	if err != nil {
		return nil, err
	}
	found := matchPlaybooks(route.Recommendations)
	return &record.PlaybookMatches{Query: excerpt(text), Recommendations: found[:min(args.Limit, len(found))]}, nil
}

// PlaybookList implements op.RouteHandler.
func (Area) PlaybookList(*env.Reader, *op.PlaybookListArgs) (*record.PlaybookList, error) {
	list := &record.PlaybookList{}
	for _, playbook := range catalog.Playbooks {
		list.Playbooks = append(list.Playbooks, playbookCard(playbook))
	}
	return list, nil
}

// PlaybookInspect implements op.RouteHandler.
func (Area) PlaybookInspect(_ *env.Reader, args *op.PlaybookInspectArgs) (*record.PlaybookInspection, error) {
	idOf := func(p record.Playbook) string { return p.ID }
	playbook, err := findEntry("playbook", args.ID, catalog.Playbooks, idOf, playbookOf)
	if err != nil {
		return nil, err
	}
	detail := record.PlaybookDetail{PlaybookCard: playbookCard(playbook), Stages: playbook.Stages}
	return &record.PlaybookInspection{Playbook: detail}, nil
}
