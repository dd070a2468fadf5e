// Package trust says what a claim from outside may be used for, given the tier of its
// source. The caller states the tier; omh ranks no publisher and fetches nothing.
package trust

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// Backs reports whether a tier of source may back a kind of claim.
func Backs(tier vocab.SourceTier, kind vocab.SourceClaimKind) bool {
	row := policy.TrustCeilingsRow(tier)
	return row != nil && slices.Contains(row.Backs, kind)
}

// Judge reads a JSON list of claims, bare or under "claims". A claim that is malformed or
// beyond its source is rejected, never downgraded, and counts for nothing.
func Judge(text string) (*record.SourceTrustSummary, error) {
	var input struct {
		Claims []codec.Document `json:"claims"`
	}
	if err := codec.ParseList([]byte(text), &input, &input.Claims); err != nil {
		return nil, err
	}
	if len(input.Claims) > policy.SourceClaims {
		return nil, fmt.Errorf("there are more than %d; give them in parts", policy.SourceClaims)
	}
	summary := &record.SourceTrustSummary{StrongestClaimKind: "none"}
	strongest := -1
	for i, document := range input.Claims {
		claim := record.JudgedClaim{Number: i + 1}
		claim.SourceClaim, claim.Reason = judge(document)
		if claim.Reason != "" {
			summary.RejectedCount++
			if summary.RejectedCount <= policy.ListedFaults {
				summary.RejectedClaims = append(summary.RejectedClaims, claim)
			}
			continue
		}
		summary.Claims = append(summary.Claims, claim)
		if rank := slices.Index(vocab.SourceClaimKindValues, claim.ClaimKind); rank > strongest {
			strongest, summary.StrongestClaimKind = rank, string(claim.ClaimKind)
		}
	}
	summary.OK, summary.AcceptedCount = summary.RejectedCount == 0, len(summary.Claims)
	return summary, nil
}

func judge(document codec.Document) (claim record.SourceClaim, rejection string) {
	err := codec.Parse(document.Bytes(), &claim)
	if err == nil {
		claim.ClaimKind = vocab.SourceClaimKind(strings.ToLower(string(claim.ClaimKind)))
		err = codec.Scrub(&claim)
	}
	if err != nil {
		return record.SourceClaim{}, "rejected: " + err.Error()
	}
	tier := vocab.SourceTier(strings.ToLower(claim.Tier))
	if !slices.Contains(vocab.SourceTierValues, tier) { // an unreadable tier loses authority and never borrows it
		tier = vocab.SourceTierUnattributed
	}
	claim.Tier = string(tier)
	switch {
	case claim.ClaimKind == "" || Backs(tier, claim.ClaimKind):
		return claim, ""
	case claim.ClaimKind == vocab.SourceClaimKindCompletion:
		return claim, "rejected: no source shows that work is done; observe it with `omh verify run`"
	}
	return claim, fmt.Sprintf("rejected: a source that is %s cannot back the kind %s", tier, claim.ClaimKind)
}
