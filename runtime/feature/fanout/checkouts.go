package fanout

import (
	"errors"
	"sync"
)

// A checkout is where checks run. It holds a commit and the project's extras, so nothing that a unit left out
// of its commit helps the checks to pass, and what they write is no unit's work.
type checkout struct {
	sync.Mutex
	// furnished is true once this command has copied the extras into it. They then stay from round to round.
	furnished bool
}

// checkouts are those that one command uses, by name.
type checkouts struct {
	sync.Mutex
	byName map[string]*checkout
}

func (c *checkouts) lock(name string) *checkout {
	c.Lock()
	if c.byName == nil {
		c.byName = map[string]*checkout{}
	}
	if c.byName[name] == nil {
		c.byName[name] = &checkout{}
	}
	named := c.byName[name]
	c.Unlock()
	named.Lock()
	return named
}

// checkOut puts a commit into the checkout of that name, and returns its folder.
func (d *dispatch) checkOut(name, commit string) (string, error) {
	c := d.checkouts.lock(name)
	defer c.Unlock()
	return d.checkoutPath(name), d.fillCheckout(c, name, commit)
}

// prepareCheckout does the slow part of checkOut in the background, while an executor works.
func (d *dispatch) prepareCheckout(name, commit string) {
	c := d.checkouts.lock(name)
	d.background.Go(func() {
		defer c.Unlock()
		if !c.furnished {
			_ = d.fillCheckout(c, name, commit) // checkOut tries again, and reports what fails.
		}
	})
}

// findExtrasEarly searches the user's checkout in the background. Whoever needs the answer also gets the error.
func (d *dispatch) findExtrasEarly() { d.background.Go(func() { _, _ = d.extras() }) }

// keepExtras says that the extras which an earlier command copied into a checkout are still good enough.
func (d *dispatch) keepExtras(name string) {
	c := d.checkouts.lock(name)
	defer c.Unlock()
	c.furnished = true
}

func (d *dispatch) fillCheckout(c *checkout, name, commit string) error {
	extras, err := d.extras()
	if err != nil {
		return err
	}
	var keep []string
	if c.furnished {
		keep = extras.packages
	}
	dir := d.checkoutPath(name)
	if err := d.repo.Checkout(d.w.Context, dir, commit, keep...); err != nil {
		return err
	}
	if err := extras.copyTo(d.w.Context, dir, d.stagingDir()); err != nil {
		return err
	}
	c.furnished = true
	return nil
}

func (d *dispatch) discardCheckout(name string) {
	c := d.checkouts.lock(name)
	defer c.Unlock()
	c.furnished = false
	dir := d.checkoutPath(name)
	d.warn(errors.Join(d.discard(dir), d.repo.ForgetWorktrees(dir)))
}
