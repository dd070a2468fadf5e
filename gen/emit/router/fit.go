package router

import (
	"math/rand/v2"
	"slices"
)

// These were chosen by cross-validation.
const (
	epochs       = 30
	learningRate = 1.5
	margin       = 4     // is taken off the right label's logit in training, so that it must win by this much
	dropPercent  = 45    // of an example's features are hidden each time, so that no label leans on one word
	minGradient  = 0.002 // a label that is less wrong than this is not updated
	minWeight    = 0.35  // smaller weights are left out of the model
	sharpness    = 0.95  // multiplies the logits so that probabilities match held-out accuracy
)

// A matrix holds a weight for every feature and label.
type matrix struct {
	labels  int
	weights []float32
}

func (m matrix) row(column int32) []float32 {
	return m.weights[int(column)*m.labels:][:m.labels]
}

// fit learns softmax regression by stochastic gradient descent with feature dropout and a rate that falls to zero.
func fit(vectors []vector, columns, labels int) matrix {
	m := matrix{labels: labels, weights: make([]float32, columns*labels)}
	dice := rand.New(rand.NewPCG(1, 1))
	var kept []cell
	gradient := make([]float32, labels)
	steps := epochs * len(vectors)
	remaining := steps
	for range epochs {
		dice.Shuffle(len(vectors), func(i, j int) { vectors[i], vectors[j] = vectors[j], vectors[i] })
		for _, v := range vectors {
			kept = dropOut(kept[:0], v.cells, dice)
			clear(gradient)
			gradient[v.label] = -margin
			m.predict(gradient, kept)
			gradient[v.label]--
			m.descend(kept, gradient, learningRate*float32(remaining)/float32(steps))
			remaining--
		}
	}
	return m
}

func dropOut(kept, cells []cell, dice *rand.Rand) []cell {
	for _, c := range cells {
		if dice.IntN(100) >= dropPercent {
			kept = append(kept, cell{c.column, c.value * 100 / float32(100-dropPercent)})
		}
	}
	return kept
}

// predict adds each label's logit to out, and turns the sums into probabilities.
func (m matrix) predict(out []float32, cells []cell) {
	for _, c := range cells {
		for label, weight := range m.row(c.column)[:len(out)] {
			out[label] += float32(weight * c.value)
		}
	}
	highest, total := slices.Max(out), float32(0)
	for label, score := range out {
		out[label] = float32(exp(float64(score - highest)))
		total += out[label]
	}
	for label := range out {
		out[label] /= total
	}
}

func (m matrix) descend(cells []cell, gradient []float32, rate float32) {
	wrong := make([]int, 0, 128)
	for label, g := range gradient {
		if g > minGradient || g < -minGradient {
			wrong = append(wrong, label)
		}
	}
	for _, c := range cells {
		row, step := m.row(c.column), rate*c.value
		for _, label := range wrong {
			row[label] -= float32(step * gradient[label])
		}
	}
}

// prune clears those of a feature's weights that are no larger than floor. It reports whether any is left.
func prune(row []float32, floor float32) (left bool) {
	for label, weight := range row {
		if weight > floor || weight < -floor {
			left = true
		} else {
			row[label] = 0
		}
	}
	return left
}
