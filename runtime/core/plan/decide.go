package plan

import (
	"errors"
	"fmt"

	"omh/generated/record"
	"omh/generated/vocab"
)

// Accept marks the plan as agreed, as it reads now. Like the other decisions, it takes effect with Save.
func (f *File) Accept(note string) error {
	if err := f.requireWork(); err != nil {
		return err
	}
	for _, reviewer := range vocab.PlanReviewerValues {
		if f.review(reviewer) == vocab.PlanReviewChangesRequested {
			return fmt.Errorf("the %s has asked for changes to this version; edit the plan, "+
				"or record their approval with `omh hermes plan-review`", reviewer)
		}
	}
	return f.decide(vocab.PlanStatusAccepted, note)
}

// Revise withdraws any acceptance.
func (f *File) Revise(note string) error { return f.decide(vocab.PlanStatusRevised, note) }

// Cancel gives the plan up for good. It can be repeated.
func (f *File) Cancel(note string) error { return f.decide(vocab.PlanStatusCancelled, note) }

// Review records a reviewer's verdict on the plan as it reads now. Asking for changes withdraws an acceptance.
func (f *File) Review(reviewer vocab.PlanReviewer, verdict vocab.PlanReview, note string) error {
	if err := f.requireWork(); err != nil {
		return err
	}
	if verdict == vocab.PlanReviewChangesRequested {
		if err := f.Revise(note); err != nil {
			return err
		}
	}
	f.markLapsedReviews()
	f.setWithin("review_gate", string(reviewer), string(verdict))
	f.setWithin("reviewed_body_sha256", string(reviewer), bodyDigest(f.Body))
	return nil
}

// Reviews says what is known of each review of the plan as it reads now.
func (f *File) Reviews() record.PlanReviews {
	return record.PlanReviews{
		Architect: f.review(vocab.PlanReviewerArchitect),
		Critic:    f.review(vocab.PlanReviewerCritic),
	}
}

func (f *File) review(reviewer vocab.PlanReviewer) vocab.PlanReview {
	verdict, digest := f.header.Reviews[reviewer], f.header.Reviewed[reviewer]
	isVerdict := verdict == vocab.PlanReviewApproved || verdict == vocab.PlanReviewChangesRequested
	switch {
	case digest == "": // a verdict that was only typed into the file is about no version
		return vocab.PlanReviewNotObserved
	case digest != bodyDigest(f.Body) || !isVerdict:
		return vocab.PlanReviewLapsed
	}
	return verdict
}

// markLapsedReviews keeps the front matter from showing an approval of an earlier version.
func (f *File) markLapsedReviews() {
	for _, reviewer := range vocab.PlanReviewerValues {
		if stated, ok := f.header.Reviews[reviewer]; ok && stated != f.review(reviewer) {
			f.setWithin("review_gate", string(reviewer), string(f.review(reviewer)))
		}
	}
}

func (f *File) decide(status vocab.PlanStatus, note string) error {
	if f.over() && status != f.Status {
		return f.errOver()
	}
	var accepted string
	if status == vocab.PlanStatusAccepted {
		accepted = bodyDigest(f.Body)
	}
	f.Status = status
	f.set("status", string(status))
	f.set("accepted_body_sha256", accepted)
	f.set("decision_note", note)
	f.markLapsedReviews()
	return nil
}

func (f *File) over() bool {
	return f.Status == vocab.PlanStatusCancelled || f.Status == vocab.PlanStatusSuperseded
}

func (f *File) errOver() error {
	return fmt.Errorf("the plan is %s; write another with `omh hermes plan --record`", f.Status)
}

// requireTask refuses a plan that is given up, or that does not say what it is for.
func (f *File) requireTask() error {
	switch {
	case f.over():
		return f.errOver()
	case f.unanswered:
		return fmt.Errorf("the plan is blocked on a question; answer it under %q in the file",
			"## "+headingOf(vocab.PlanSectionBlockingQuestion))
	case f.TaskStatement == "":
		return fmt.Errorf("the plan has no task; write it under %q in the file", "## "+headingOf(vocab.PlanSectionTask))
	}
	return nil
}

// requireWork also refuses an outline that nobody has filled in.
func (f *File) requireWork() error {
	if err := f.requireTask(); err != nil {
		return err
	}
	if len(f.Steps)+len(f.AcceptanceCriteria) == 0 {
		return errors.New("the plan is only an outline, with no steps and no acceptance criteria; " +
			"answer its " + openMark + " lines in the file first")
	}
	return nil
}
