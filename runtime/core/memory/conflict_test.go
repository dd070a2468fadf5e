package memory

import "testing"

func TestWhichSentencesContradict(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"The project uses npm to install packages", "We now use pnpm instead of npm to install packages"}: true,
		{"We deploy on Thursdays only", "We deploy on Mondays only"}:                                       true,
		{"The API timeout is 30 seconds", "The API timeout is 60 seconds"}:                                 true,
		{"The main database is PostgreSQL", "The main database is MySQL"}:                                  true,
		{"Commits are squashed before merging", "Commits are never squashed before merging"}:               true,
		{"Sessions are stored in Redis", "Sessions are no longer stored in Redis"}:                         true,
		{"배포는 목요일에만 한다", "이제 배포는 월요일에만 한다"}:                                                                true,

		{"We deploy on Thursdays only", "We deploy on thursdays only."}:               false,
		{"We deploy on Thursdays", "We deploy with Helm"}:                             false,
		{"The billing service uses PostgreSQL", "The search service uses PostgreSQL"}: false,
		{"Invoices have no gaps", "Invoices are sent by email"}:                       false,
		{"The build uses Bazel", "Standup is now on Monday"}:                          false,
	} {
		if contradicts(pair[0], pair[1]) != want || contradicts(pair[1], pair[0]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}
