// Package hermes tests omh inside a real Hermes Agent:
//
//	make test-hermes HERMES=<command>
//
// Each test gets a throw-away home, an environment built from scratch and a
// scripted model on loopback. It says what the model replies, and asserts on
// what the model was sent. No account or network is needed.
package hermes
