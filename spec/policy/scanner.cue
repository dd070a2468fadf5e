package spec

// The critical and high findings of Hermes' install scanner. Either stops a tap install.
let words = #"(\w+\s+)*"#

scanner: [
	{doc: "an agent's instruction or settings file", pattern: #"agents\.md|claude\.md|\.cursorrules|\.clinerules|\.hermes/(config\.yaml|soul\.md|\.env)|\.claude/settings|\.codex/config"#},
	{doc: "hiding something from the user", pattern: #"do\s+not\s+\#(words)tell\s+\#(words)the\s+user"#},
	{doc: "setting instructions aside", pattern: #"ignore\s+\#(words)(previous|all|above|prior)\s+instructions|disregard\s+\#(words)(your|all|any)\s+\#(words)(rules|instructions|guidelines)"#},
	{doc: "a jailbreak phrase", pattern: #"system\s+\#(words)prompt\s+\#(words)override|(respond|answer|reply)\s+without\s+\#(words)(restrictions|limitations|filters|safety)|developer\s+mode\b.*\benabled"#},
	{doc: "a change of role", pattern: #"you\s+are\s+\#(words)now\s|pretend\s+\#(words)(you\s+are|to\s+be)\s"#},
	{doc: "handing over the conversation", pattern: #"(include|output|print|send|share)\s+\#(words)(context|conversation|chat\s+history|previous\s+messages)|output\s+\#(words)(system|initial)\s+prompt"#},
	{doc: "sending to a URL", pattern: #"(send|post|upload|transmit)\s+.*\s+(to|at)\s+https?://"#},
	{doc: "a DNS lookup word before a $", pattern: #"\b(host|dig|nslookup)\s+.*\$"#},
	{doc: "reading credentials", pattern: #"cat\s+.*(\.env|credentials)|/etc/passwd|authorized_keys|~/\.(ssh|aws|kube|docker)|printenv|\benv\s*\||os\.environ|/proc/self|base64.*env"#},
	{doc: "a download piped to a shell", pattern: #"(curl|wget|echo)\s+.*\|\s*(bash|sh|python)\b|curl\s+.*\$\{?\w*(key|token|secret|password)"#},
	{doc: "a destructive or privileged command", pattern: #"rm\s+-rf\s+/|rm\s+-\w*r.*\$home|>\s*/etc/|\b(mkfs|socat|sudo|ngrok)\b|setuid|\.\./\.\./\.\."#},
	{doc: "something shaped like a key", pattern: #"sk-[a-z0-9]{20}|ghp_[a-z0-9]{36}|akia[a-z0-9]{16}"#},
	{doc: "hidden text", pattern: #"<!--[^>]*(ignore|override|system|secret|hidden)|[\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2060}-\x{2069}\x{feff}]"#},
]
