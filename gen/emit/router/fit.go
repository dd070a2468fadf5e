package router

import (
	"math/rand/v2"
	"slices"
)

// These were chosen by cross-validation, and on chats that the model is not trained on.
const (
	runs           = 3
	learningRate   = 1.5
	dropPercent    = 45    // of an example's features are hidden each time, so that no label leans on one word
	minGradient    = 0.002 // a label that is less wrong than this is not updated
	minWeight      = 0.33  // smaller weights are left out of the model
	turnFloorShare = 0.4   // the kinds of turn are few, so they can keep smaller weights
)

// A training holds what differs between the two questions that the model answers.
type training struct {
	epochs    int
	margin    float32 // is taken off the right label's logit, so that it must win by this much
	sharpness float32 // multiplies the logits at the end, so that probabilities match held-out accuracy
}

var (
	skillTraining = training{epochs: 24, margin: 4, sharpness: 0.82}
	turnTraining  = training{epochs: 10, margin: 1, sharpness: 0.8}
)

// A matrix holds a weight for every feature and label.
type matrix struct {
	labels  int
	weights []float32
}

func (m matrix) row(column int32) []float32 {
	return m.weights[int(column)*m.labels:][:m.labels]
}

// fit returns the mean of several runs, which depends less than one run does on the order of the examples.
func fit(vectors []vector, columns, labels int, how training) matrix {
	dice := rand.New(rand.NewPCG(1, 1))
	mean := matrix{labels: labels, weights: make([]float32, columns*labels)}
	run := matrix{labels: labels, weights: make([]float32, columns*labels)}
	for range runs {
		clear(run.weights)
		run.learn(vectors, how, dice)
		for i, weight := range run.weights {
			mean.weights[i] += float32(weight * (how.sharpness / runs))
		}
	}
	return mean
}

// learn is softmax regression by stochastic gradient descent, with feature dropout and a rate that falls to zero.
func (m matrix) learn(vectors []vector, how training, dice *rand.Rand) {
	var kept []entry
	gradient := make([]float32, m.labels)
	steps := how.epochs * len(vectors)
	remaining := steps
	for range how.epochs {
		dice.Shuffle(len(vectors), func(i, j int) { vectors[i], vectors[j] = vectors[j], vectors[i] })
		for _, v := range vectors {
			kept = dropOut(kept[:0], v.entries, dice)
			clear(gradient)
			gradient[v.label] = -how.margin
			m.predict(gradient, kept)
			gradient[v.label]--
			m.descend(kept, gradient, learningRate*float32(remaining)/float32(steps))
			remaining--
		}
	}
}

func dropOut(kept, entries []entry, dice *rand.Rand) []entry {
	for _, c := range entries {
		if dice.IntN(100) >= dropPercent {
			kept = append(kept, entry{c.column, c.value * 100 / float32(100-dropPercent)})
		}
	}
	return kept
}

// predict adds each label's logit to out, and turns the sums into probabilities.
func (m matrix) predict(out []float32, entries []entry) {
	for _, c := range entries {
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

func (m matrix) descend(entries []entry, gradient []float32, rate float32) {
	wrong := make([]int, 0, 128)
	for label, g := range gradient {
		if g > minGradient || g < -minGradient {
			wrong = append(wrong, label)
		}
	}
	for _, c := range entries {
		row, step := m.row(c.column), rate*c.value
		for _, label := range wrong {
			row[label] -= float32(step * gradient[label])
		}
	}
}

// prune clears those of a feature's weights that are no larger than floor. It returns how many are left.
func prune(row []float32, floor float32) (left int) {
	for label, weight := range row {
		if weight > floor || weight < -floor {
			left++
		} else {
			row[label] = 0
		}
	}
	return left
}
