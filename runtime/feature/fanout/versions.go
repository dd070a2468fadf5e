package fanout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// inRange reports whether a version is in one of npm's ranges, or in one of Python's. It is, unless the numbers say
// otherwise: pre-releases of one version are not told apart, and an address or a tag allows any version.
func inRange(version, versions string, isPython bool) bool {
	if strings.ContainsAny(versions, ":/") {
		return true
	}
	form := regexp.MustCompile(`(?:^|[\s,])([<>=!~^]*)\s*v?(\d[^\s,]*)`)
	for choice := range strings.SplitSeq(versions, "||") {
		if from, to, isSpan := strings.Cut(choice, " - "); isSpan {
			choice = ">=" + from + " <=" + to
		}
		refuses := func(parts []string) bool {
			return !bound{operator: parts[1], version: parts[2], isPython: isPython}.allows(version)
		}
		if !slices.ContainsFunc(form.FindAllStringSubmatch(choice, -1), refuses) {
			return true
		}
	}
	return false
}

// A bound is one part of a range, such as >=2.1.
type bound struct {
	operator, version string
	isPython          bool
}

func (b bound) allows(version string) bool {
	want, wantSuffix := splitVersion(b.version)
	have, haveSuffix := splitVersion(version)
	isWildcard := wantSuffix != "" && strings.Trim(wantSuffix, "xX*.") == ""

	// To npm, 2.1 stands for every 2.1.x. To Python it is 2.1.0.
	compared := len(want)
	if b.isPython && !isWildcard {
		compared = max(len(want), len(have))
	}
	order := slices.Compare(firstNumbers(have, compared), firstNumbers(want, compared))
	if order == 0 && (haveSuffix != "" || wantSuffix != "" && !isWildcard) {
		return true
	}
	// keeps reports whether the version is no earlier than the bound, and starts with n of its numbers.
	keeps := func(n int) bool { return order >= 0 && slices.Equal(firstNumbers(have, n), want[:n]) }

	switch b.operator {
	case "!=":
		return order != 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case "~":
		return keeps(min(len(want), 2))
	case "~=":
		return keeps(len(want) - 1)
	case "^":
		if i := slices.IndexFunc(want, func(number int) bool { return number != 0 }); i >= 0 {
			return keeps(i + 1)
		}
		return keeps(len(want))
	case "", "=", "==", "===":
		return order == 0
	}
	return true
}

// splitVersion returns the numbers that a version starts with, and the rest: 2, 1 and "rc3" for 2.1rc3.
func splitVersion(version string) (numbers []int, suffix string) {
	suffix = strings.TrimLeft(version, "0123456789.")
	for part := range strings.SplitSeq(strings.Trim(strings.TrimSuffix(version, suffix), "."), ".") {
		number, _ := strconv.Atoi(part)
		numbers = append(numbers, number)
	}
	return numbers, suffix
}

// firstNumbers cuts a version to n numbers, or fills it up with zeros.
func firstNumbers(numbers []int, n int) []int {
	return slices.Concat(numbers, make([]int, n))[:n]
}
