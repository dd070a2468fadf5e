package proc

// Output is what a run kept of one stream.
type Output struct {
	Bytes []byte
	// Total counts all that the program wrote, kept or not.
	Total int64
}

// Cut reports whether the program wrote more than was kept.
func (o Output) Cut() bool { return o.Total > int64(len(o.Bytes)) }

// String returns the kept bytes.
func (o Output) String() string { return string(o.Bytes) }

// capture keeps the first or the last limit bytes of a stream.
type capture struct {
	limit int
	tail  bool
	kept  []byte
	total int64
}

func (c *capture) add(p []byte) {
	c.total += int64(len(p))
	if !c.tail {
		c.kept = append(c.kept, p[:min(len(p), c.limit-len(c.kept))]...)
		return
	}
	// Trimming only at twice the limit keeps the copying linear.
	if c.kept = append(c.kept, p...); len(c.kept) > 2*c.limit {
		c.kept = append(c.kept[:0], c.output().Bytes...)
	}
}

func (c *capture) output() Output {
	return Output{Bytes: c.kept[max(0, len(c.kept)-c.limit):], Total: c.total}
}
