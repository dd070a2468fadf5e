package proc

import "bytes"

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
	kept  bytes.Buffer
	total int64
}

func (c *capture) add(p []byte) {
	c.total += int64(len(p))
	if !c.tail {
		p = p[:min(len(p), c.limit-c.kept.Len())]
	}
	c.kept.Write(p)
	c.kept.Next(max(0, c.kept.Len()-c.limit))
}

func (c *capture) output() Output {
	return Output{Bytes: c.kept.Bytes(), Total: c.total}
}
