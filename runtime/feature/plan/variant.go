package plan

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/plan"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// HermesPlanVariant implements op.PlanHandler.
func (Area) HermesPlanVariant(w *env.Writer, args *op.HermesPlanVariantArgs) (*record.PlanVariantShown, error) {
	parent, err := plan.ForHandoff(&w.Reader, args.Path, false)
	if err != nil {
		return nil, err
	}
	v, err := newVariant(parent, args, w.Stamp())
	if err != nil {
		return nil, err
	}
	if !args.Record {
		return &record.PlanVariantShown{Variant: *v}, nil
	}
	stored, _, err := registry.PlanVariants.Upsert(w.Store, v.VariantID, store.Guard{}, keepFirst(v))
	if err != nil {
		return nil, err
	}
	path, err := registry.PlanVariants.Path(w.Home, v.VariantID)
	artifact := &record.PlanArtifact{Kind: vocab.PlanFileKindPlanVariant, Path: path}
	return &record.PlanVariantShown{Variant: *stored, Artifact: artifact}, err
}

// keepFirst stores a variant that is new, accepts a repeat of one, and refuses to change one.
func keepFirst(v *record.PlanVariant) func(*record.PlanVariant, bool) error {
	return func(old *record.PlanVariant, exists bool) error {
		if !exists {
			*old = *v
			return nil
		}
		if old.Rationale == v.Rationale && slices.Equal(old.InheritedRefs, v.InheritedRefs) &&
			slices.Equal(old.RefsRequiringReevaluation, v.RefsRequiringReevaluation) {
			return store.Unchanged
		}
		return fmt.Errorf("%s %w with another rationale or other references; choose another --name",
			v.VariantID, store.ErrExists)
	}
}

// newVariant derives the id from the parent, the name and the deltas alone, so the same what-if is always the
// same variant.
func newVariant(parent *plan.File, args *op.HermesPlanVariantArgs, now codec.Time) (v *record.PlanVariant, err error) {
	v = &record.PlanVariant{
		Name:             args.Name,
		Rationale:        args.Rationale,
		ParentPlanPath:   parent.Path,
		ParentPlanSHA256: parent.SHA256,
		CreatedAt:        now,
	}
	for _, text := range args.Delta {
		d, err := delta(text)
		if err != nil {
			return nil, err
		}
		v.Deltas = append(v.Deltas, d)
		line := fmt.Sprintf("%s | %s: %s -> %s", d.Dimension, d.Label, d.ParentValue, d.VariantValue)
		v.ChangedInputs = append(v.ChangedInputs, line)
	}
	if v.InheritedRefs, err = references(args.Inherit, "--inherit"); err != nil {
		return nil, err
	}
	if v.RefsRequiringReevaluation, err = references(args.Reevaluate, "--reevaluate"); err != nil {
		return nil, err
	}
	for _, ref := range v.InheritedRefs {
		if slices.Contains(v.RefsRequiringReevaluation, ref) {
			return nil, fmt.Errorf("%s is both inherited and to be looked at again; give it once", codec.Quote(ref.Ref))
		}
	}
	changes := slices.Sorted(slices.Values(v.ChangedInputs))
	v.VariantDigest = codec.Digest(parent.SHA256 + "\n" + v.Name + "\n" + strings.Join(changes, "\n"))
	v.VariantID = "plan-variant-" + v.VariantDigest[:12]
	v.NextHandoff.Candidates = []string{parent.SHA256, v.VariantDigest}
	return v, codec.Scrub(v)
}

func delta(text string) (record.VariantDelta, error) {
	parts, err := fields(text, "--delta", "DIMENSION:LABEL:PARENT_VALUE:VARIANT_VALUE")
	if err != nil {
		return record.VariantDelta{}, err
	}
	d := record.VariantDelta{
		Dimension: vocab.VariantDimension(parts[0]), Label: parts[1], ParentValue: parts[2], VariantValue: parts[3],
	}
	if d.ParentValue == d.VariantValue {
		return d, fmt.Errorf("--delta %s changes nothing; give two different values", codec.Quote(d.Label))
	}
	return d, nil
}

func references(texts []string, flag string) (refs []record.VariantRef, err error) {
	for _, text := range texts {
		parts, err := fields(text, flag, "KIND:REF")
		if err != nil {
			return nil, err
		}
		refs = append(refs, record.VariantRef{Kind: vocab.VariantRefKind(parts[0]), Ref: parts[1]})
	}
	return refs, nil
}

// fields splits text as a form such as KIND:REF shows. The last field may hold colons. Redaction
// comes first, because a label may be what marks the next field as a secret.
func fields(text, flag, form string) ([]string, error) {
	want := strings.Count(form, ":") + 1
	parts := strings.SplitN(codec.Redact(text), ":", want)
	for i := range parts {
		parts[i] = codec.OneLine(parts[i])
	}
	if len(parts) < want || slices.Contains(parts, "") {
		return nil, fmt.Errorf("%s %s has an empty or missing part; write it as %s", flag, codec.Quote(text), form)
	}
	return parts, nil
}
