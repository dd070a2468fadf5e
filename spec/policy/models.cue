package spec

limits: {
	ModelChainLength: {doc: "The most models in one chain.", value: 16}
	DiscoveryFileBytes: {doc: "The largest settings file that model discovery reads.", value: 256 * 1024}
	DiscoveryModels: {doc: "The most models that discovery takes from one program.", value: 64}
}

// The shipped order of models for one kind of task.
#ShippedChain: {
	slot!: enum.ModelSlot
	// The key that holds it in a document of recommendation overrides.
	section!: enum.ChainSection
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
	key: "slot"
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
	key: "role"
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
		{family: "claude", words: ["claude", "fable", "opus", "sonnet", "haiku"], executor: "claude-code"},
		for name in ["kimi", "glm", "grok", "gemini", "qwen", "deepseek"] {family: name, words: [name]},
	]
}

// Settings files that a program reads together, and that may name models.
#DiscoveryPlace: {
	source!: string
	// The variable that names their folder, and that folder below the user's home when it is not set.
	folder_variable: string | *""
	folder!:         string
	// Patterns below the folder.
	files: [...string]
	// Dotted paths of the only values that are taken; * is any key or item.
	keys: [...string]
	state: enum.DiscoveryState | *"observed_before"
}

_omoKeys: [
	for block in ["", "[opencode].", "[native].", "[senpi].", "[codex]."]
	for key in ["models.*.model", for group in ["agents", "categories"] for model in ["model", "models.*", "models.*.model"] {"\(group).*.\(model)"}] {block + key},
]

tables: DiscoveryPlaces: {
	doc: "The only files that model discovery opens. Of a source's rows, the first with a file counts. None is an auth file."
	row: "DiscoveryPlace"
	rows: [
		{source: "codex", folder_variable: "CODEX_HOME", folder: ".codex", files: ["config.toml", "*.config.toml"], keys: ["model", "profiles.*.model"]},
		{source: "claude-code", folder_variable: "CLAUDE_CONFIG_DIR", folder: ".claude", files: ["settings.json"], keys: ["model"]},
		{
			source: "opencode", folder_variable: "XDG_CONFIG_HOME", folder: ".config"
			files: ["opencode/config.json", "opencode/opencode.json", "opencode/opencode.jsonc"]
			keys: ["model", "small_model", "agent.*.model", "agents.*.model"]
		},
		for ext in ["jsonc", "json"] {source: "omo", folder: ".omo", files: ["omo.\(ext)"], keys: _omoKeys, state: "confirmed_active"},
		// Up to oh-my-openagent 4.19.2.
		for name in ["oh-my-openagent", "oh-my-opencode"] for ext in ["jsonc", "json"] {
			source: "omo", folder_variable: "XDG_CONFIG_HOME", folder: ".config", files: ["opencode/\(name).\(ext)"]
			keys: ["agents.*.model", "categories.*.model"], state: "confirmed_active"
		},
		{source: "pi", folder_variable: "PI_CODING_AGENT_DIR", folder: ".pi/agent", files: ["settings.json"], keys: ["defaultModel"]},
		{source: "senpi", folder_variable: "SENPI_CODING_AGENT_DIR", folder: ".senpi/agent", files: ["settings.json"], keys: ["defaultModel"]},
	]
}
