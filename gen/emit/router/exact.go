package router

import "math"

// The math package computes Exp and Log in assembly on some processors, and their last bits differ. These versions
// are accurate to about seven digits and the same everywhere.

// exp returns e**x for x <= 0.
func exp(x float64) float64 {
	if x < -30 {
		return 0
	}
	const halvings = 7
	small := float64(x / (1 << halvings))
	result := 1.0
	for term := 7.0; term > 0; term-- {
		result = 1 + float64(result*small/term)
	}
	for range halvings {
		result = float64(result * result)
	}
	return result
}

// log returns the natural logarithm of x > 0.
func log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	ratio := (fraction - 1) / (fraction + 1)
	sum, power := 0.0, ratio
	for divisor := 1.0; divisor < 20; divisor += 2 {
		sum += power / divisor
		power = float64(power * ratio * ratio)
	}
	return float64(2*sum) + float64(float64(exponent)*math.Ln2)
}

// random is SplitMix64, written out so that no change to the standard library can change the model.
type random uint64

func (r *random) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (r *random) below(n int) int {
	return int(r.next() % uint64(n))
}

func shuffle[T any](r *random, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
