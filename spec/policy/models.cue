package spec

limits: {
	ModelChainLength: {doc: "The most models in one chain.", value: 16}
	DiscoveryFileBytes: {doc: "The largest settings file that model discovery reads.", value: 256 * 1024}
	DiscoveryModels: {doc: "The most models that discovery takes from one file.", value: 64}
}

// The shipped order of models for one kind of task.
#ShippedChain: {
	slot!: enum.ModelSlot
	// The key that holds it in a document of recommendation overrides.
	section!: string
	aliases: [...string]
	chain: [...#ModelChoice]
}

_astra:  "gpt-6-astra"
_sol:    "gpt-5.6-sol"
_terra:  "gpt-5.6-terra"
_luna:   "gpt-5.6-luna"
_fable:  "claude-fable-5-1"
_opus:   "claude-opus-5"
_kimi:   "kimi-k3"
_gemini: "gemini-3.1-pro"
_flash:  "deepseek-flash"

_shippedChains: [string]: {section: string | *"categories", effort: string | *"", aliases: [...string], models: [...string]}
_shippedChains: {
	ultrabrain: {effort: "xhigh", models: [_astra], aliases: ["ultra-brain", "brain"]}
	architect: {effort: "xhigh", models: [_fable, _astra, _kimi], aliases: ["arch"]}
	deep: {effort: "high", models: [_terra, _flash]}
	"deep-work": {effort: "high", models: [_astra]}
	capable: {effort: "medium", models: [_fable, _opus, _kimi, "glm-5.3"]}
	"unspecified-high": {effort: "medium", models: [_kimi, _opus], aliases: ["high"]}
	"unspecified-low": {effort: "low", models: ["glm-5.3", _flash, _opus], aliases: ["low"]}
	quick: {effort: "low", models: ["glm-5.3-flash", _kimi, _luna, _fable], aliases: ["fast"]}
	"simple-work": {effort: "low", models: [_luna, _flash, "claude-haiku-4-5"]}
	writing: {effort: "medium", models: [_kimi, "qwen3-coder", _gemini], aliases: ["write", "writer"]}
	"visual-engineering": {effort: "high", models: [_fable, _kimi], aliases: ["visual"]}
	artistry: {effort: "high", models: [_gemini, _fable, _kimi], aliases: ["creative"]}
	main: {section: "role_suggestions", models: [_kimi, _opus, _sol]}
	x_platform_data: {section: "domain_affinities", models: ["grok-code-fast", _kimi, _gemini]}
	any: {section: "last_resort", models: [_opus, _sol]}
}

tables: ShippedChains: {
	doc: "The order of models for each kind of task. It is editorial, and not a benchmark."
	row: "ShippedChain"
	rows: [for name, _ in vocab.ModelSlot.members let entry = _shippedChains[name] {
		slot:    name
		section: entry.section
		aliases: entry.aliases
		chain: [for id in entry.models {model: id, reasoning_effort: entry.effort}]
	}]
}

// How a role gets its model.
#RoleChain: {
	role!: enum.ModelRole
	// The category that serves it.
	slot!: enum.ModelSlot
	// The orders for the executors that come with their own models.
	codex: [...#ModelChoice]
	claude_code: [...#ModelChoice]
}

_codexChain: [{model: _sol}]
_claudeChain: [{model: _fable}, {model: "opus"}, {model: "sonnet"}]

tables: RoleChains: {
	doc: "The models for each role."
	row: "RoleChain"
	rows: [
		{
			role: "brain", slot: "ultrabrain"
			codex: [{model: _terra, reasoning_effort: "high"}, {model: _sol, reasoning_effort: "high"}]
			claude_code: [{model: _fable, reasoning_effort: "high"}, {model: "opus", reasoning_effort: "high"}, {model: "sonnet"}]
		},
		{role: "implementation", slot: "capable", codex: _codexChain, claude_code: _claudeChain},
		{role: "design_visual", slot: "visual-engineering", codex: _codexChain, claude_code: _claudeChain},
		{role: "review", slot: "deep", codex: _codexChain, claude_code: _claudeChain},
		{role: "docs", slot: "writing", codex: _codexChain, claude_code: [{model: "haiku"}]},
		{role: "research", slot: "unspecified-high", codex: _codexChain, claude_code: [{model: "sonnet"}, {model: "haiku"}]},
	]
}

// A family of models, known by a word in their ids.
#ModelFamily: {
	family!: string
	words: [...string]
	// The executor that comes with it.
	executor?: enum.Executor
}

tables: ModelFamilies: {
	doc: "The families of models. The first row that has one of an id's words is its family."
	row: "ModelFamily"
	rows: [
		{family: "non_generative", words: ["embed", "embedding", "embeddings", "rerank", "reranker", "whisper", "tts", "moderation"]},
		{family: "gpt", words: ["gpt", "codex"], executor: "codex"},
		{family: "claude", words: ["claude", "opus", "sonnet", "haiku"], executor: "claude-code"},
		for name in ["kimi", "glm", "grok", "gemini", "qwen", "deepseek"] {family: name, words: [name]},
	]
}

// A settings file that may name models.
#DiscoveryFile: {
	source!: string
	// Below the user's home folder.
	path!: string
	// Dotted paths of the only values that are taken; * is any key.
	keys: [...string]
	state!: enum.DiscoveryState
}

tables: DiscoveryFiles: {
	doc: "The only files that model discovery opens. None of them is an auth file."
	row: "DiscoveryFile"
	rows: [
		{source: "codex", path: ".codex/config.toml", keys: ["model", "profiles.*.model"], state: "observed_before"},
		{source: "claude-code", path: ".claude/settings.json", keys: ["model"], state: "observed_before"},
		for ext in ["json", "jsonc"] {source: "opencode", path: ".config/opencode/opencode.\(ext)", keys: ["model", "small_model", "agent.*.model"], state: "observed_before"},
		for name in ["oh-my-openagent", "oh-my-opencode"] for ext in ["json", "jsonc"] {
			source: "omo", path: ".config/opencode/\(name).\(ext)", keys: ["agents.*.model", "categories.*.model"], state: "confirmed_active"
		},
		for name in ["pi", "senpi"] {source: name, path: ".\(name)/agent/settings.json", keys: ["defaultModel"], state: "observed_before"},
	]
}
