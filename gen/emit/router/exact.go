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
