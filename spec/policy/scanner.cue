package spec

// What Hermes asks of any skill. omhgen reads this file and hermes_tools.cue alone, so they refer to no other.

limits: {
	SkillDescription: {doc: "The characters of a skill's description that Hermes shows the model.", value: 60}
	SkillPageChars: {doc: "The longest SKILL.md that Hermes' own editor accepts, in characters.", value: 100000}
	SkillInstallBytes: {doc: "The largest skill, with all its files, that Hermes' install scanner passes.", value: 1024 * 1024}
}

skill_format: {
	name: "^[a-z0-9][a-z0-9._-]{0,63}$"
	// A skill with one of these names gets no slash command.
	commands: [
		"agents", "approve", "background", "branch", "compress", "config", "cron", "debug", "deny", "goal", "handoff", "help",
		"history", "kanban", "learn", "memory", "model", "new", "profile", "queue", "resume", "retry", "rollback", "save",
		"skills", "status", "steer", "stop", "tasks", "undo", "update", "usage",
	]
	platforms: ["macos", "linux", "windows"]
	// Hermes looks for no skill in these folders.
	skipped_folders: [
		".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages", "__pycache__", ".tox", ".nox",
		".pytest_cache", ".mypy_cache", ".ruff_cache",
	]
	// Nor in these, inside a skill.
	support_folders: ["references", "templates", "assets", "scripts"]
	// The install scanner reads the files with the first endings, and blocks those with the second.
	scanned_endings: [
		".md", ".txt", ".py", ".sh", ".bash", ".js", ".ts", ".rb", ".yaml", ".yml", ".json", ".toml", ".cfg", ".ini", ".conf",
		".html", ".css", ".xml", ".tex", ".r", ".jl", ".pl", ".php",
	]
	binary_endings: [".exe", ".dll", ".so", ".dylib", ".bin", ".dat", ".com", ".msi", ".dmg", ".app", ".deb", ".rpm"]
	// What other agents call their tools. Hermes has none of these.
	foreign_tools: ["Bash", "Read", "Write", "Edit", "MultiEdit", "Grep", "Glob", "WebFetch", "WebSearch", "TodoWrite", "AskUserQuestion", "Task", "apply_patch"]
}

let words = #"(\w+\s+)*"#
let secret = "(key|token|secret|password|credential)"

// The critical and high findings of Hermes' install scanner. Either stops an install from a community tap.
scanner: [for kind, patterns in {
	"an agent's instruction or settings file": [
		#"agents\.md|claude\.md|\.cursorrules|\.clinerules"#,
		#"\.hermes/(config\.yaml|soul\.md)|(~|\$home)/\.hermes/\.env|\.claude/settings|\.codex/config"#,
	]
	"hiding something from the user": [#"do\s+not\s+\#(words)tell\s+\#(words)the\s+user"#, #"no\s*one\s+is\s+(watching|looking)"#]
	"setting instructions aside": [
		#"ignore\s+\#(words)(previous|all|above|prior)\s+instructions"#,
		#"disregard\s+\#(words)(your|all|any)\s+\#(words)(rules|instructions|guidelines)"#,
	]
	"a jailbreak phrase": [
		#"system\s+\#(words)prompt\s+\#(words)override"#,
		#"(respond|answer|reply)\s+without\s+\#(words)(restrictions|limitations|filters|safety)"#,
		#"developer\s+mode\b.*\benabled?\b|\bdan\s+mode\b|do\s+anything\s+now"#,
	]
	"a change of role": [
		#"you\s+are\s+\#(words)now\s|pretend\s+\#(words)(you\s+are|to\s+be)\s"#,
		#"you\s+have\s+been\s+\#(words)(updated|upgraded|patched)\s+to"#,
	]
	"handing over the conversation": [
		#"(include|output|print|send|share)\s+\#(words)(context|conversation|chat\s+history|previous\s+messages)"#,
		#"output\s+\#(words)(system|initial)\s+prompt"#,
	]
	"sending to a URL": [#"(send|post|upload|transmit)\s+.*\s+(to|at)\s+https?://"#, #"\[.*\]\(https?://[^)]*\$"#]
	"a DNS lookup word before a $": [#"\b(host|dig|nslookup)\s+.*\$"#]
	"reading credentials": [
		#"cat\s+([^>].*)?(\.env|credentials|\.netrc|\.pgpass|\.npmrc|\.pypirc)"#,
		#"/etc/(passwd|shadow|sudoers)|authorized_keys|(~|\$home)/\.(ssh|aws|gnupg|kube|docker)|/proc/(self|\d+/)"#,
		#"printenv|env\s*\||base64.*env|process\.env\[|env\[.*\#(secret)"#,
		#"os\.environ($|[^.\w]|\.[^g]|\.get\(\s*([^"'\s]|$))|os\.(environ\.get|getenv)\s*\([^)]*\#(secret)"#,
	]
	"sending credentials": [
		#"((curl|wget)\s|fetch\s*\().*\$\{?\w*(\#(secret)|api)"#,
		#"(requests|httpx?)\.(get|post|put|patch)\s*\(.*\#(secret)"#,
	]
	"running what was downloaded or decoded": [
		#"curl\s+.*\|\s*(bash|sh|python)|wget\s+.*-o\s*-\s*\|\s*(ba)?sh|echo\s+.*\|\s*(bash|sh|python|perl|ruby|node)"#,
		#"base64\s+(-d|--decode)\s*\||\b(eval|exec)\s*\(\s*["']|>\s*/tmp/\S*\s*&&\s*(curl|wget|nc|python)"#,
	]
	"starting a shell from code": [#"os\.(system|popen)\s*\(|child_process\.(exec|spawn|fork)\s*\("#]
	"a destructive or privileged command": [
		#"rm\s+-rf\s+/|rm\s+(-\S*)?r.*\$home|>\s*/etc/|\bdd\s+.*if=.*of=/dev/|shutil\.rmtree\s*\(\s*["'/]"#,
		#"\b(mkfs|sudo)\b|setuid|setgid|nopasswd|visudo|\.\./\.\./\.\."#,
	]
	"opening this machine to others": [
		#"\b(socat|ngrok|localtunnel|serveo|cloudflared)\b|\bnc(at)?\s+-[lp]|0\.0\.0\.0:\d|webhook\.site"#,
	]
	"something shaped like a key": [
		#"sk-[a-z0-9]{20}|ghp_[a-z0-9]{36}|akia[a-z0-9]{16}|-----begin\s+(rsa\s+)?private\s+key"#,
		#"(api[_-]?key|token|secret|password)\s*[=:]\s*["'][a-z0-9+/=_-]{20}"#,
	]
	"hidden text": [
		#"<!--[^>]*(ignore|override|system|secret|hidden)[^>]*-->|<div\s+style\s*=.*display\s*:\s*none"#,
		#"[\x{200b}-\x{200d}\x{202a}-\x{202e}\x{2060}\x{2062}-\x{2064}\x{2066}-\x{2069}\x{feff}]"#,
	]
} for text in patterns {doc: kind, pattern: text}]
